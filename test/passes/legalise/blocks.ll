; Blocks follow their dominators, variables come first with no count, and a phi names each block once.
; RUN: check_pass legalise-blocks %s
target triple = "spir64-unknown-unknown"

; CHECK: entry:
; CHECK-NEXT: alloca i32
; CHECK-NEXT: alloca [16 x i8], align 8
; CHECK: middle:
; CHECK: last:
; CHECK-NEXT: phi i32 [ {{[01]}}, %{{[^ ]+}} ], [ {{[01]}}, %{{[^ ]+}} ]{{$}}
define spir_func i32 @f(i32 %x) {
entry:
  br label %middle
last:
  %r = phi i32 [ 0, %middle ], [ 0, %middle ], [ 1, %other ]
  ret i32 %r
middle:
  %room = alloca i32
  %bytes = alloca i8, i64 16, align 8
  switch i32 %x, label %other [ i32 1, label %last  i32 2, label %last ]
other:
  br label %last
}
