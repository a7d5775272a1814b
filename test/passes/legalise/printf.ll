; A small vector is printed with elements of 32 bits.
; RUN: check_pass spir-printf %s
; RUN: check_pass spirv-printf %s
target triple = "spir64-unknown-unknown"

; CHECK: c"%v2hld\00"
; CHECK: [[WIDE:%.*]] = sext <2 x i8> %v to <2 x i32>
; CHECK: @printf({{.*}}, <2 x i32> [[WIDE]])
@text = internal addrspace(2) constant [7 x i8] c"%v2hhd\00"
define spir_kernel void @k(<2 x i8> %v) {
  call spir_func i32 (i8 addrspace(2)*, ...) @printf(i8 addrspace(2)* bitcast ([7 x i8] addrspace(2)* @text to i8 addrspace(2)*), <2 x i8> %v)
  ret void
}
declare spir_func i32 @printf(i8 addrspace(2)*, ...)
