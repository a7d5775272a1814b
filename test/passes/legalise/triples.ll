; A function that takes or returns a vector of three may be inlined. Any other keeps its mark.
; RUN: check_pass legalise-triples %s
target triple = "spir64-unknown-unknown"

; CHECK: @takes({{.*}}) #[[FREE:[0-9]+]]
; CHECK: @returns() #[[FREE]]
; CHECK: @plain() #[[KEPT:[0-9]+]]
; CHECK: attributes #[[FREE]] = { "
; CHECK: attributes #[[KEPT]] = { noinline
define spir_func void @takes(i32 %x, <3 x float> %v) noinline {
  ret void
}
define spir_func <3 x i16> @returns() noinline {
  ret <3 x i16> zeroinitializer
}
define spir_func <4 x i16> @plain() noinline {
  ret <4 x i16> zeroinitializer
}
