; An intrinsic becomes instructions, or a builtin.
; RUN: check_pass legalise-intrinsics %s
target triple = "spir64-unknown-unknown"

; CHECK: icmp sgt i32 %a, %b
; CHECK-NEXT: select
; CHECK: call spir_func float @_Z5floorf(float %x)
; CHECK-NOT: @llvm.
define spir_func i32 @larger(i32 %a, i32 %b) {
  %r = call i32 @llvm.smax.i32(i32 %a, i32 %b)
  ret i32 %r
}
define spir_func float @down(float %x) {
  %r = call float @llvm.floor.f32(float %x)
  ret float %r
}
declare i32 @llvm.smax.i32(i32, i32)
declare float @llvm.floor.f32(float)
