; A function that takes or returns a vector of three may be inlined, and so may one that could load it
; through a pointer that it takes. Any other keeps its mark.
; RUN: check_pass legalise-triples %s
target triple = "spir64-unknown-unknown"

; CHECK: @takes({{.*}}) #[[FREE:[0-9]+]]
; CHECK: @returns() #[[FREE]]
; CHECK: @plain() #[[KEPT:[0-9]+]]
; CHECK: @reads({{.*}}) #[[FREE]]
; CHECK: @hands_on({{.*}}) #[[FREE]]
; CHECK: @owns() #[[KEPT]]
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
define spir_func i32 @reads(<3 x i32>* %p) noinline {
  %v = load <3 x i32>, <3 x i32>* %p
  %x = extractelement <3 x i32> %v, i32 2
  ret i32 %x
}
define spir_func i32 @hands_on(<3 x i32>* %p) noinline {
  %x = call spir_func i32 @reads(<3 x i32>* %p)
  ret i32 %x
}
define spir_func i32 @owns() noinline {
  %p = alloca <3 x i32>
  store <3 x i32> zeroinitializer, <3 x i32>* %p
  %x = call spir_func i32 @hands_on(<3 x i32>* %p)
  ret i32 %x
}
