; A packed dot product becomes one of vectors, with each factor's sign.
; REQUIRES: translator
; RUN: check_pass spirv-dot-products %s
target triple = "spir64-unknown-unknown"

; CHECK: bitcast i32 %a to <4 x i8>
; CHECK: call spir_func i32 @_Z3dotDv4_hDv4_c(
; CHECK: call spir_func i32 @_Z11dot_acc_satDv4_hS_j({{.*}}, i32 %{{.*}})
define spir_func i32 @f(i32 %a, i32 %b) {
  %first = call spir_func i32 @_Z20dot_4x8packed_us_intjj(i32 %a, i32 %b)
  %second = call spir_func i32 @_Z29dot_acc_sat_4x8packed_uu_uintjjj(i32 %a, i32 %b, i32 %first)
  ret i32 %second
}
declare spir_func i32 @_Z20dot_4x8packed_us_intjj(i32, i32)
declare spir_func i32 @_Z29dot_acc_sat_4x8packed_uu_uintjjj(i32, i32, i32)
