; RUN: check_pass legalise-halves %s
target triple = "spir64-unknown-unknown"

; CHECK: [[STEPS:%.*]] = shl i64 %at, 2
; CHECK: [[PLACE:%.*]] = getelementptr half, {{.*}} %p, i64 [[STEPS]]
; CHECK: call spir_func void @_Z12vstore_half3Dv3_fmPU3AS1Dh(<3 x float> %x, i64 0, {{.*}} [[PLACE]])
define spir_kernel void @k(half addrspace(1)* %p, <3 x float> %x, i64 %at) {
  call spir_func void @_Z13vstorea_half3Dv3_fmPU3AS1Dh(<3 x float> %x, i64 %at, half addrspace(1)* %p)
  ret void
}
declare spir_func void @_Z13vstorea_half3Dv3_fmPU3AS1Dh(<3 x float>, i64, half addrspace(1)*)
