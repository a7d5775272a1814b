; An integer of 33 bits is held in 64, with the rest cleared.
; RUN: check_pass legalise-integers %s --implicit-check-not=i33
target triple = "spir64-unknown-unknown"

; CHECK: [[PRODUCT:%.*]] = mul i64
; CHECK: and i64 [[PRODUCT]], 8589934591
define spir_func i32 @f(i32 %x) {
  %w = zext i32 %x to i33
  %m = mul i33 %w, %w
  %h = lshr i33 %m, 1
  %t = trunc i33 %h to i32
  ret i32 %t
}
