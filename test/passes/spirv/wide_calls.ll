; A builtin with an argument of over 256 bits is called on halves, unless it may mix lanes.
; RUN: check_pass spirv-wide-calls %s
target triple = "spir64-unknown-unknown"

; CHECK-COUNT-4: call <4 x double> @llvm.fmuladd.v4f64(
; CHECK-COUNT-4: call spir_func <4 x double> @_Z4sqrtDv4_d(
; CHECK: call spir_func <16 x double> @_Z23intel_sub_group_shuffleDv16_dj(
define spir_func <16 x double> @f(<16 x double> %x) {
  %sum = call <16 x double> @llvm.fmuladd.v16f64(<16 x double> %x, <16 x double> %x, <16 x double> %x)
  %root = call spir_func <16 x double> @_Z4sqrtDv16_d(<16 x double> %sum)
  %moved = call spir_func <16 x double> @_Z23intel_sub_group_shuffleDv16_dj(<16 x double> %root, i32 1)
  ret <16 x double> %moved
}
declare <16 x double> @llvm.fmuladd.v16f64(<16 x double>, <16 x double>, <16 x double>)
declare spir_func <16 x double> @_Z4sqrtDv16_d(<16 x double>)
declare spir_func <16 x double> @_Z23intel_sub_group_shuffleDv16_dj(<16 x double>, i32)
