; A helper that names a kernel's local variable gets it as an argument, through every caller.
; RUN: check_pass legalise-locals %s
target triple = "spir64-unknown-unknown"

@k.tile = internal addrspace(3) global [4 x i32] undef

; CHECK: @inner(i32 %v, {{.*}}addrspace(3)
; CHECK-NOT: @k.tile
; CHECK: @outer(i32 %v, {{.*}}addrspace(3)
; CHECK-NOT: @k.tile
; CHECK: @k(
; CHECK: call spir_func void @outer(i32 %v, {{.*}}@k.tile)
define internal spir_func void @inner(i32 %v) {
  store i32 %v, i32 addrspace(3)* getelementptr ([4 x i32], [4 x i32] addrspace(3)* @k.tile, i64 0, i64 1)
  ret void
}
define internal spir_func void @outer(i32 %v) {
  call spir_func void @inner(i32 %v)
  ret void
}
define spir_kernel void @k(i32 %v) {
  call spir_func void @outer(i32 %v)
  ret void
}
