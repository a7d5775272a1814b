; freeze goes, with the flags that could make its operand poison.
; RUN: check_pass legalise-freeze %s
; RUN: check_pass clpipe-legalise %s
target triple = "spir64-unknown-unknown"

; CHECK: %sum = add i32 %x, 1
; CHECK-NEXT: ret i32 %sum
define spir_func i32 @f(i32 %x) {
  %sum = add nsw i32 %x, 1
  %frozen = freeze i32 %sum
  ret i32 %frozen
}
