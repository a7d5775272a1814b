; A constant table that is cast to global memory gets a copy there.
; RUN: check_pass clang-casts %s
target triple = "spir64-unknown-unknown"

; CHECK: @table = {{.*}}addrspace(1) constant [2 x i32] [i32 5, i32 9]
; CHECK-NOT: addrspacecast
; CHECK: ret {{.*}} @table
@old = internal addrspace(2) constant [2 x i32] [i32 5, i32 9]
define spir_func [2 x i32] addrspace(1)* @f() {
  ret [2 x i32] addrspace(1)* addrspacecast ([2 x i32] addrspace(2)* @old to [2 x i32] addrspace(1)*)
}
