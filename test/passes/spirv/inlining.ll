; A function that reaches a work-item function may be inlined. Any other keeps its mark.
; RUN: check_pass spirv-inlining %s
target triple = "spir64-unknown-unknown"

; CHECK: @inner() #[[FREE:[0-9]+]]
; CHECK: @outer() #[[FREE]]
; CHECK: @plain() #[[KEPT:[0-9]+]]
; CHECK: attributes #[[FREE]] = { "
; CHECK: attributes #[[KEPT]] = { noinline
define spir_func i64 @inner() noinline {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  ret i64 %id
}
define spir_func i64 @outer() noinline {
  %id = call spir_func i64 @inner()
  ret i64 %id
}
define spir_func i64 @plain() noinline {
  ret i64 1
}
define spir_func i64 @f() {
  %id = call spir_func i64 @outer()
  %one = call spir_func i64 @plain()
  %sum = add i64 %id, %one
  ret i64 %sum
}
declare spir_func i64 @_Z13get_global_idj(i32)
