; A specialisation constant takes its default.
; RUN: check_pass spir-spec-constants %s
target triple = "spir64-unknown-unknown"

; CHECK: ret i32 42
define spir_func i32 @f() {
  %x = call spir_func i32 @clpipe.spec.3.i32.2a()
  ret i32 %x
}
declare spir_func i32 @clpipe.spec.3.i32.2a()
