; One function for each kind of IR that OpenCL's SPIR-V has no word for.
; RUN: clpipe --strict --passes= %s -o k.spv; valid k.spv
; RUN: clpipe --strict --passes= %s -o k.ll
; RUN: FileCheck %s --implicit-check-not=freeze --implicit-check-not=i33 --implicit-check-not='<6 x' <k.ll
target triple = "spir64-unknown-unknown"

; CHECK: @table = {{.*}}addrspace(2) constant [2 x i32]
@switch.table = private constant [2 x i32] [i32 5, i32 9]

; CHECK-LABEL: @frozen(
; CHECK: add i32
define spir_kernel void @frozen(i32 addrspace(1)* %p, i32 %x) {
  %sum = add nsw i32 %x, 1
  %f = freeze i32 %sum
  store i32 %f, i32 addrspace(1)* %p
  ret void
}

; CHECK-LABEL: @odd_width(
; CHECK: mul i64
; CHECK: and i64 {{.*}}, 8589934591
define spir_kernel void @odd_width(i32 addrspace(1)* %p, i32 %x) {
  %w = zext i32 %x to i33
  %m = mul i33 %w, %w
  %h = lshr i33 %m, 1
  %t = trunc i33 %h to i32
  store i32 %t, i32 addrspace(1)* %p
  ret void
}

; CHECK-LABEL: @odd_length(
; CHECK-COUNT-6: store i32
define spir_kernel void @odd_length(i32 addrspace(1)* %p) {
  %q = bitcast i32 addrspace(1)* %p to <6 x i32> addrspace(1)*
  %v = load <6 x i32>, <6 x i32> addrspace(1)* %q, align 4
  %w = add <6 x i32> %v, %v
  store <6 x i32> %w, <6 x i32> addrspace(1)* %q, align 4
  ret void
}

; CHECK-LABEL: @scalar_condition(
; CHECK: select <4 x i1>
define spir_kernel void @scalar_condition(<4 x i32> addrspace(1)* %p, <4 x i32> %a, i32 %x) {
  %c = icmp eq i32 %x, 0
  %v = select i1 %c, <4 x i32> %a, <4 x i32> zeroinitializer
  store <4 x i32> %v, <4 x i32> addrspace(1)* %p
  ret void
}

; CHECK-LABEL: @misplaced(
; CHECK-NEXT: entry:
; CHECK-NEXT: alloca
; CHECK: first:
; CHECK: second:
define spir_kernel void @misplaced(i32 addrspace(1)* %p, i64 %x) {
entry:
  br label %first
second:
  %v = phi i32 [ %entry.value, %first ], [ %entry.value, %first ]
  store i32 %v, i32 addrspace(1)* %p
  ret void
first:
  %slot = alloca i32
  store volatile i32 1, i32* %slot
  %at = getelementptr [2 x i32], [2 x i32]* @switch.table, i64 0, i64 %x
  %entry.value = load i32, i32* %at
  switch i64 %x, label %second [ i64 1, label %second ]
}
