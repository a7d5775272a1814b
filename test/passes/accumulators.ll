; RUN: check_pass version-accumulators %s --check-prefix=VERSION
; RUN: check_pass hoist-loads %s --check-prefix=HOIST
target triple = "spir64-unknown-unknown"

; VERSION-LABEL: @sum(
; VERSION: found.conflict
; VERSION: {{^}}loop.lver.orig:
; VERSION: store float {{.*}} !noalias
define spir_kernel void @sum(float addrspace(1)* %sum, float addrspace(1)* %terms, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  %place = getelementptr inbounds float, float addrspace(1)* %terms, i64 %i
  %term = load float, float addrspace(1)* %place
  %old = load float, float addrspace(1)* %sum
  %new = fadd float %old, %term
  store float %new, float addrspace(1)* %sum
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; HOIST-LABEL: @copy(
; HOIST: %a = load
; HOIST: %b = load
; HOIST: store float %a
; HOIST: store float %b
define spir_kernel void @copy(float addrspace(1)* %to, float addrspace(1)* %from, i1 %more) {
entry:
  br label %loop
loop:
  %to1 = getelementptr inbounds float, float addrspace(1)* %to, i64 1
  %from1 = getelementptr inbounds float, float addrspace(1)* %from, i64 1
  %a = load float, float addrspace(1)* %from, !alias.scope !0
  store float %a, float addrspace(1)* %to, !noalias !0
  %b = load float, float addrspace(1)* %from1, !alias.scope !0
  store float %b, float addrspace(1)* %to1, !noalias !0
  br i1 %more, label %loop, label %done
done:
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2, !"LVerDomain"}
