; A vector of five is worked on lane by lane.
; RUN: check_pass legalise-vectors %s
target triple = "spir64-unknown-unknown"

; CHECK-LABEL: @f(
; CHECK-NOT: {{(load|mul) <5 x}}
; CHECK-COUNT-5: mul i32
; CHECK-NOT: {{store <5 x|mul}}
define spir_func void @f(i32* %p) {
  %q = bitcast i32* %p to <5 x i32>*
  %v = load <5 x i32>, <5 x i32>* %q
  %m = mul <5 x i32> %v, %v
  store <5 x i32> %m, <5 x i32>* %q
  ret void
}
