; RUN: check_pass coarsen %s --check-prefix=COARSEN
; RUN: check_pass vectorise-aligned %s --check-prefix=VECTORS
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32) readnone nounwind willreturn

; Both copies go round one loop, which loads the weight once and keeps two sums.
; COARSEN-LABEL: @weigh({{.*}} !clpipe.coarsened
; COARSEN: phi float
; COARSEN-NEXT: phi float
; COARSEN-COUNT-3: load float
; COARSEN-NOT: load
; COARSEN: br i1
; COARSEN-COUNT-2: store float
; COARSEN-NEXT: ret void
define spir_kernel void @weigh(float addrspace(1)* %out, float addrspace(1)* %in,
                               float addrspace(1)* %weights, i64 %n) !clpipe.coarsen !0 {
entry:
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %row = mul i64 %id, %n
  br label %loop
loop:
  %k = phi i64 [0, %entry], [%next, %loop]
  %sum = phi float [0.0, %entry], [%new, %loop]
  %index = add i64 %row, %k
  %place = getelementptr inbounds float, float addrspace(1)* %in, i64 %index
  %weight.place = getelementptr inbounds float, float addrspace(1)* %weights, i64 %k
  %value = load float, float addrspace(1)* %place
  %weight = load float, float addrspace(1)* %weight.place
  %term = fmul float %value, %weight
  %new = fadd float %sum, %term
  %next = add nuw nsw i64 %k, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  %to = getelementptr inbounds float, float addrspace(1)* %out, i64 %id
  store float %new, float addrspace(1)* %to
  ret void
}

; The pair at an even index becomes a vector. The one at an odd index must not.
; VECTORS-LABEL: @pairs(
; VECTORS: load <2 x float>{{.*}} align 8
; VECTORS-COUNT-2: store float
define spir_kernel void @pairs(float addrspace(1)* noalias align 16 %out,
                               float addrspace(1)* noalias align 16 %in, i64 %i) "clpipe-aligned"="true" {
  %first = shl i64 %i, 1
  %second = add i64 %first, 1
  %third = add i64 %first, 2
  %from1 = getelementptr inbounds float, float addrspace(1)* %in, i64 %first
  %from2 = getelementptr inbounds float, float addrspace(1)* %in, i64 %second
  %to1 = getelementptr inbounds float, float addrspace(1)* %out, i64 %second
  %to2 = getelementptr inbounds float, float addrspace(1)* %out, i64 %third
  %a = load float, float addrspace(1)* %from1
  %b = load float, float addrspace(1)* %from2
  store float %a, float addrspace(1)* %to1
  store float %b, float addrspace(1)* %to2
  ret void
}

!0 = !{i32 2, i32 1, i32 1}
