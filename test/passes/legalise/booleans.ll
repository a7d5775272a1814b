; Arithmetic on booleans becomes logic, and in memory they are bytes.
; RUN: check_pass legalise-booleans %s
target triple = "spir64-unknown-unknown"

; CHECK-LABEL: @f(
; CHECK-NEXT: [[SUM:%.*]] = xor i1 %a, %b
; CHECK-NEXT: [[BYTE:%.*]] = select i1 [[SUM]], i8 1, i8 0
; CHECK: store i8 [[BYTE]]
define spir_func void @f(i1 %a, i1 %b, i1* %p) {
  %sum = add i1 %a, %b
  store i1 %sum, i1* %p
  ret void
}

; A vector is packed bits there, so it is left to legalise-vectors.
; CHECK-LABEL: @packed(
; CHECK-NEXT: load <8 x i1>
; CHECK-NEXT: store <8 x i1>
define spir_func void @packed(<8 x i1>* %from, <8 x i1>* %to) {
  %v = load <8 x i1>, <8 x i1>* %from
  store <8 x i1> %v, <8 x i1>* %to
  ret void
}
