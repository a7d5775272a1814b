; A sampler of a chosen number becomes a choice of samplers.
; RUN: check_pass legalise-samplers %s
target triple = "spir64-unknown-unknown"

; CHECK: [[FIRST:%.*]] = call {{.*}}@__translate_sampler_initializer(i32 18)
; CHECK: [[SECOND:%.*]] = call {{.*}}@__translate_sampler_initializer(i32 34)
; CHECK: [[IS_SECOND:%.*]] = icmp eq i32 %number, 34
; CHECK: select i1 [[IS_SECOND]], {{.*}} [[SECOND]], {{.*}} [[FIRST]]
%opencl.sampler_t = type opaque
define spir_func %opencl.sampler_t addrspace(2)* @f(i1 %c) {
  %number = select i1 %c, i32 18, i32 34
  %s = call spir_func %opencl.sampler_t addrspace(2)* @__translate_sampler_initializer(i32 %number)
  ret %opencl.sampler_t addrspace(2)* %s
}
declare spir_func %opencl.sampler_t addrspace(2)* @__translate_sampler_initializer(i32)
