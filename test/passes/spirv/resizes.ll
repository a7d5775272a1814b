; Two changes of width in a row get an addition between them.
; RUN: check_pass spirv-resizes %s
target triple = "spir64-unknown-unknown"

; CHECK: [[SAME:%.*]] = add i8 %narrow, 0
; CHECK-NEXT: sext i8 [[SAME]] to i32
define spir_func i32 @f(i32 %x) {
  %narrow = trunc i32 %x to i8
  %wide = sext i8 %narrow to i32
  ret i32 %wide
}
