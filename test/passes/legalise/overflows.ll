; RUN: check_pass legalise-overflows %s
target triple = "spir64-unknown-unknown"

; CHECK: call spir_func i64 @_Z6mul_hill(i64 %a, i64 %b)
; CHECK: xor i64 {{.*}}, 9223372036854775807
; CHECK: call spir_func i8 @_Z7mad_satccc(
; CHECK: sub i64 0, %a
define spir_kernel void @k(i64 addrspace(1)* %p, i64 %a, i64 %b, i8 %c) {
  %sum = call spir_func i64 @_Z7mad_satlll(i64 %a, i64 %b, i64 1)
  store i64 %sum, i64 addrspace(1)* %p
  call spir_func i8 @_Z7mad_satccc(i8 %c, i8 %c, i8 %c)
  call spir_func i64 @_Z3absl(i64 %a)
  ret void
}
declare spir_func i64 @_Z7mad_satlll(i64, i64, i64)
declare spir_func i8 @_Z7mad_satccc(i8, i8, i8)
declare spir_func i64 @_Z3absl(i64)
