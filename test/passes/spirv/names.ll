; A mangled name that only begins like a builtin's is hidden, and a builtin's is not.
; RUN: check_pass spirv-names %s
; RUN: check_pass spirv-prepare %s
target triple = "spir64-unknown-unknown"

; CHECK: define spir_func float @"?Z11convert_rgbf"(
; CHECK: call spir_func float @_Z3sinf(
define spir_func float @_Z11convert_rgbf(float %x) {
  %r = call spir_func float @_Z3sinf(float %x)
  ret float %r
}
declare spir_func float @_Z3sinf(float)
