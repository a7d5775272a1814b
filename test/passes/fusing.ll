; RUN: check_pass fuse-expressions %s --check-prefix=FUSE
; RUN: check_pass pin-products %s --check-prefix=PIN
target triple = "spir64-unknown-unknown"

; FUSE-LABEL: @two_products(
; FUSE: %right = fmul contract float %c, %d
; FUSE: [[ADDEND:%.*]] = fneg contract float %right
; FUSE: @llvm.fma.f32(float %a, float %b, float [[ADDEND]])
; PIN-LABEL: @two_products(
; PIN: fmul float %a, %b
; PIN: fmul float %c, %d
; PIN: fsub
define spir_func float @two_products(float %a, float %b, float %c, float %d) {
  %left = fmul contract float %a, %b
  %right = fmul contract float %c, %d
  %sum = fsub contract float %left, %right
  ret float %sum
}

; FUSE-LABEL: @two_sums(
; FUSE-NOT: @llvm.fma
; PIN-LABEL: @two_sums(
; PIN-DAG: [[NEGATED:%.*]] = fneg contract float %a
; PIN-DAG: @llvm.fma.f32(float %a, float %b, float %c)
; PIN-DAG: @llvm.fma.f32(float [[NEGATED]], float %b, float %d)
define spir_func float @two_sums(float %a, float %b, float %c, float %d) {
  %product = fmul contract float %a, %b
  %sum = fadd contract float %product, %c
  %difference = fsub contract float %d, %product
  %result = fdiv float %sum, %difference
  ret float %result
}

; FUSE-LABEL: @contraction_off(
; FUSE-NEXT: fmul float
; FUSE-NEXT: fadd float
; PIN-LABEL: @contraction_off(
; PIN-NEXT: fmul float
; PIN-NEXT: fadd float
define spir_func float @contraction_off(float %a, float %b, float %c) {
  %product = fmul float %a, %b
  %sum = fadd float %product, %c
  ret float %sum
}

; PIN-LABEL: @minus_one(
; PIN-NEXT: [[NEGATED:%.*]] = fneg contract float %c
; PIN-NEXT: @llvm.fma.f32(float %a, float %b, float [[NEGATED]])
define spir_func float @minus_one(float %a, float %b, float %c) {
  %product = fmul contract float %a, %b
  %sum = call contract float @llvm.fma.f32(float -1.0, float %c, float %product)
  ret float %sum
}

declare float @llvm.fma.f32(float, float, float)
