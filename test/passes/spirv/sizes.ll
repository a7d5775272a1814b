; A variable and a step carry their sizes in their names.
; RUN: check_pass spirv-sizes %s
target triple = "spir64-unknown-unknown"

; CHECK: %"room clpipe.size 12 4 " = alloca
; CHECK: %"step clpipe.size 8 0 " = getelementptr
define spir_func void @f(i64* %p) {
  %room = alloca [3 x i32], align 4
  %step = getelementptr i64, i64* %p, i64 1
  ret void
}
