; The fourth lane of a stored triple is defined, so that a wider load of it is not poison.
; RUN: clpipe --strict --stop-after=link %s | FileCheck %s
target triple = "spir64-unknown-unknown"

; CHECK: [[PADDED:%.*]] = insertelement <4 x i16> %triple, i16 0, i32 3
; CHECK: store <4 x i16> [[PADDED]]
; CHECK: store <4 x i16> %whole
define spir_kernel void @k(<4 x i16> addrspace(1)* %p, <4 x i16> addrspace(1)* %q, <3 x i16> %v) {
  %triple = shufflevector <3 x i16> %v, <3 x i16> poison, <4 x i32> <i32 0, i32 1, i32 2, i32 poison>
  store <4 x i16> %triple, <4 x i16> addrspace(1)* %p
  %whole = insertelement <4 x i16> %triple, i16 7, i32 3
  store <4 x i16> %whole, <4 x i16> addrspace(1)* %q
  ret void
}
