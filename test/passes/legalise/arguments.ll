; A kernel that writes to its struct argument gets a copy, and one that reads it does not.
; RUN: check_pass legalise-arguments %s
target triple = "spir64-unknown-unknown"

%pair = type { i32, i32 }
; CHECK-LABEL: @writes(
; CHECK-NEXT: [[OWN:%.*]] = alloca %pair
; CHECK: call void @llvm.memcpy{{.*}}, i64 8,
; CHECK: getelementptr %pair, {{.*}} [[OWN]],
define spir_kernel void @writes(%pair* byval(%pair) %s) {
  %p = getelementptr %pair, %pair* %s, i32 0, i32 1
  store i32 1, i32* %p
  ret void
}
; CHECK-LABEL: @reads(
; CHECK-NEXT: load %pair
define spir_kernel void @reads(%pair* byval(%pair) %s) {
  %v = load %pair, %pair* %s
  ret void
}
