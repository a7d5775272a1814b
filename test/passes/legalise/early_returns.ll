; A test of n - id gets that difference hidden, unless an effect comes before it.
; RUN: check_pass legalise-early-returns %s
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32) nounwind readnone willreturn

; CHECK: icmp slt i32 %ahead, 4
; CHECK: [[ZERO:%.*]] = sext i1
; CHECK-NEXT: [[MIXED:%.*]] = xor i32 %left, [[ZERO]]
; CHECK-NEXT: [[HIDDEN:%.*]] = add i32 [[MIXED]], [[ZERO]]
; CHECK-NEXT: icmp slt i32 [[HIDDEN]], 4
; CHECK: icmp slt i32 %left, 8
define spir_func void @tests(i32 %n) {
entry:
  %variable = alloca i32
  %id = call spir_func i64 @_Z13get_global_idj(i32 1)
  %y = trunc i64 %id to i32
  %ahead = sub i32 %y, %n
  %first = icmp slt i32 %ahead, 4
  br i1 %first, label %done, label %early
early:
  %left = sub i32 %n, %y
  %second = icmp slt i32 %left, 4
  br i1 %second, label %done, label %late
late:
  store volatile i32 0, i32* %variable
  %third = icmp slt i32 %left, 8
  br i1 %third, label %done, label %done
done:
  ret void
}
