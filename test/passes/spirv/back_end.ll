; all() becomes a test of the lanes' top bits.
; RUN: check_pass spirv-back-end %s --implicit-check-not=_Z3all
target triple = "spir64-unknown-unknown"

; CHECK: [[BOTH:%.*]] = and i32
; CHECK-NEXT: icmp slt i32 [[BOTH]], 0
define spir_func i32 @f(<2 x i32> %v) {
  %r = call spir_func i32 @_Z3allDv2_i(<2 x i32> %v)
  ret i32 %r
}
declare spir_func i32 @_Z3allDv2_i(<2 x i32>)
