; A body that is offered only for inlining becomes a definition.
; RUN: check_pass clang-inline-bodies %s
target triple = "spir64-unknown-unknown"

; CHECK: define linkonce_odr spir_func i32 @one()
define available_externally spir_func i32 @one() {
  ret i32 1
}
define spir_func i32 @f() {
  %x = call spir_func i32 @one()
  ret i32 %x
}
