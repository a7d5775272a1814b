; Each array and struct gets a mark, after the last variable. A scalar gets none.
; RUN: check_pass legalise-lifetimes %s
target triple = "spir64-unknown-unknown"

; CHECK: alloca { i32, i64 }
; CHECK-NOT: store
; CHECK-COUNT-2: call void @llvm.lifetime.start
; CHECK-NEXT: store i32 1
define spir_func void @f() {
  %table = alloca [6 x i32]
  %scalar = alloca i32
  %pair = alloca { i32, i64 }
  store i32 1, i32* %scalar
  ret void
}
