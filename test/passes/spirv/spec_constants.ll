; A specialisation constant becomes the call that the writers know.
; RUN: check_pass spirv-spec-constants %s
target triple = "spir64-unknown-unknown"

; CHECK: call spir_func i32 @_Z20__spirv_SpecConstantii(i32 3, i32 42)
define spir_func i32 @f() {
  %x = call spir_func i32 @clpipe.spec.3.i32.2a()
  ret i32 %x
}
declare spir_func i32 @clpipe.spec.3.i32.2a()
