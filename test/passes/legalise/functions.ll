; A function with an odd signature is inlined, and the others get SPIR's convention.
; RUN: check_pass legalise-functions %s
target triple = "spir64-unknown-unknown"

; CHECK-NOT: @odd
; CHECK: define spir_func i1 @f(
; CHECK: icmp eq i33
; CHECK-NOT: @odd
define internal i1 @odd(i33 %x) {
  %r = icmp eq i33 %x, 7
  ret i1 %r
}
define fastcc i1 @f(i64 %x) {
  %w = trunc i64 %x to i33
  %r = call i1 @odd(i33 %w)
  ret i1 %r
}
