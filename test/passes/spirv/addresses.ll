; With opaque pointers, an address in an initialiser gets an offset that marks it.
; UNSUPPORTED: llvm15
; RUN: check_pass spirv-addresses %s
target triple = "spir64-unknown-unknown"

; CHECK: @at = {{.*}}getelementptr (i8, ptr addrspace(1) @x, i64 1610612740)
@x = addrspace(1) global [2 x i32] zeroinitializer
@at = addrspace(1) global ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @x, i64 4)
