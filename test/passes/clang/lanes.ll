; RUN: check_pass clang-lanes %s
target triple = "spir64-unknown-unknown"

; CHECK: icmp eq <2 x i32> %b, zeroinitializer
; CHECK: icmp eq <2 x i32> %a, {{.*}}i32 -2147483648
; CHECK: [[SAFE:%.*]] = select <2 x i1> {{.*}}i32 1{{.*}}, <2 x i32> %b
; CHECK: sdiv <2 x i32> %a, [[SAFE]]
; CHECK-NEXT: urem <2 x i32> %quotient, <i32 3, i32 1>
define spir_kernel void @k(<2 x i32> addrspace(1)* %p, <2 x i32> %a, <2 x i32> %b) {
  %quotient = sdiv <2 x i32> %a, %b
  %rest = urem <2 x i32> %quotient, <i32 3, i32 0>
  store <2 x i32> %rest, <2 x i32> addrspace(1)* %p
  ret void
}
