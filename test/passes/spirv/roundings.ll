; A conversion between integers loses its rounding mode, and one from a real keeps it.
; REQUIRES: translator
; RUN: check_pass spirv-roundings %s
target triple = "spir64-unknown-unknown"

; CHECK: call {{.*}} @_Z17convert_uchar_sati(i32 %whole)
; CHECK: call {{.*}} @_Z21convert_uchar_sat_rtef(float %real)
define spir_kernel void @k(i8 addrspace(1)* %p, i32 %whole, float %real) {
  %a = call spir_func i8 @_Z21convert_uchar_sat_rtei(i32 %whole)
  %b = call spir_func i8 @_Z21convert_uchar_sat_rtef(float %real)
  %sum = add i8 %a, %b
  store i8 %sum, i8 addrspace(1)* %p
  ret void
}
declare spir_func i8 @_Z21convert_uchar_sat_rtei(i32)
declare spir_func i8 @_Z21convert_uchar_sat_rtef(float)
