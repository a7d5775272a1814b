; Vectors are selected by lane, and structs by member.
; RUN: check_pass legalise-selects %s
target triple = "spir64-unknown-unknown"

; CHECK-LABEL: @vectors(
; CHECK: select <2 x i1> {{.*}}, <2 x i32> %a, <2 x i32> %b
define spir_func <2 x i32> @vectors(i1 %c, <2 x i32> %a, <2 x i32> %b) {
  %r = select i1 %c, <2 x i32> %a, <2 x i32> %b
  ret <2 x i32> %r
}
; CHECK-LABEL: @structs(
; CHECK: select i1 %c, i32
; CHECK: select i1 %c, float
define spir_func { i32, float } @structs(i1 %c, { i32, float } %a, { i32, float } %b) {
  %r = select i1 %c, { i32, float } %a, { i32, float } %b
  ret { i32, float } %r
}
