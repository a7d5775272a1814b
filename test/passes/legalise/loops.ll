; A loop with two entries gets one, which then chooses between them.
; RUN: check_pass legalise-loops %s
target triple = "spir64-unknown-unknown"

; CHECK: entry:
; CHECK-NOT: label %first
; CHECK: first:
; CHECK: br i1 %{{.*}}, label %{{first|second}}, label %{{first|second}}
define spir_func void @f(i1 %which, i1 %again) {
entry:
  br i1 %which, label %first, label %second
first:
  br label %second
second:
  br i1 %again, label %first, label %done
done:
  ret void
}
