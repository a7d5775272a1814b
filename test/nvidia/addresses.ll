; An address becomes a step from an earlier one, but only where that step is sure to be the true one.
; RUN: clpipe --strict -c --emit=ptx --stop-after=optimise --passes=nvptx-addresses %s -o - >after.ll
; RUN: FileCheck %s <after.ll
; RUN: clpipe --strict -c --emit=ptx --stop-after=optimise --passes=nvptx-shape %s -o - | cmp - after.ll
target triple = "spir64-unknown-unknown"

; CHECK-LABEL: @steps(
; CHECK: load i32, ptr addrspace(1) [[FIRST:%[a-z0-9]+]]
; CHECK: getelementptr i8, ptr addrspace(1) [[FIRST]], i64 4
; CHECK: [[WIDTH:%[0-9]+]] = sext i32 {{%(n|2)}} to i64
; CHECK: getelementptr [4 x i8], ptr addrspace(1) [[FIRST]], i64 [[WIDTH]]
define spir_kernel void @steps(i32 addrspace(1)* %p, i32 %i, i32 %n) {
  %wide = sext i32 %i to i64
  %first = getelementptr i32, i32 addrspace(1)* %p, i64 %wide
  %x = load i32, i32 addrspace(1)* %first
  %next = add i32 %i, 1
  %next.wide = sext i32 %next to i64
  %second = getelementptr i32, i32 addrspace(1)* %p, i64 %next.wide
  %y = load i32, i32 addrspace(1)* %second
  %below = add i32 %i, %n
  %below.wide = sext i32 %below to i64
  %third = getelementptr i32, i32 addrspace(1)* %p, i64 %below.wide
  %sum = add i32 %x, %y
  store i32 %sum, i32 addrspace(1)* %third
  ret void
}

; From the middle of a buffer, indexes may be negative, and so 2^31 or more apart.
; CHECK-LABEL: @middle(
; CHECK-NOT: x i8]
; CHECK: ret void
define spir_kernel void @middle(i32 addrspace(1)* %p, i64 %start, i32 %i, i32 %n) {
  %row = getelementptr i32, i32 addrspace(1)* %p, i64 %start
  %wide = sext i32 %i to i64
  %first = getelementptr i32, i32 addrspace(1)* %row, i64 %wide
  %x = load i32, i32 addrspace(1)* %first
  %below = add i32 %i, %n
  %below.wide = sext i32 %below to i64
  %second = getelementptr i32, i32 addrspace(1)* %row, i64 %below.wide
  store i32 %x, i32 addrspace(1)* %second
  ret void
}

; An access that need not run shows nothing of its index. In local memory that does not matter.
; CHECK-LABEL: @branch(
; CHECK: [[LOCAL:%[a-z0-9.]+]] = getelementptr i32, ptr addrspace(3)
; CHECK: br i1
; CHECK-NOT: getelementptr i8, ptr addrspace(1)
; CHECK: getelementptr i8, ptr addrspace(3) [[LOCAL]], i64 4
; CHECK-NOT: getelementptr i8, ptr addrspace(1)
; CHECK: ret void
define spir_kernel void @branch(i32 addrspace(1)* %p, i32 addrspace(3)* %tile, i32 %i) {
  %is_inside = icmp sge i32 %i, 0
  br i1 %is_inside, label %inside, label %after
inside:
  %wide = sext i32 %i to i64
  %first = getelementptr i32, i32 addrspace(1)* %p, i64 %wide
  store i32 1, i32 addrspace(1)* %first
  %first.local = getelementptr i32, i32 addrspace(3)* %tile, i64 %wide
  store i32 1, i32 addrspace(3)* %first.local
  br label %after
after:
  %next = add i32 %i, 1
  %next.wide = sext i32 %next to i64
  %second.local = getelementptr i32, i32 addrspace(3)* %tile, i64 %next.wide
  store i32 2, i32 addrspace(3)* %second.local
  %second = getelementptr i32, i32 addrspace(1)* %p, i64 %next.wide
  store i32 2, i32 addrspace(1)* %second
  ret void
}
