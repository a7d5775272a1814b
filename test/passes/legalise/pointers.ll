; A variable of an odd type, and a step through it, become bytes.
; RUN: check_pass legalise-pointers %s --implicit-check-not=i33
target triple = "spir64-unknown-unknown"

; CHECK: alloca [32 x i8]
; CHECK: getelementptr i8,
define spir_func void @f(i64 %i) {
  %room = alloca [4 x i33]
  %p = getelementptr [4 x i33], [4 x i33]* %room, i64 0, i64 %i
  %q = bitcast i33* %p to i32*
  store i32 1, i32* %q
  ret void
}
