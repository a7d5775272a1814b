; A test that keeps a loop going when its sides are equal is made with max. Others stay.
; RUN: check_pass legalise-bounds %s
target triple = "spir64-unknown-unknown"

; CHECK-LABEL: @inclusive(
; CHECK: [[SIGNED:%.*]] = call spir_func i32 @_Z3maxii(i32 [[I:%.*]], i32 [[LAST:%.*]])
; CHECK-NEXT: icmp eq i32 [[SIGNED]], [[LAST]]
; CHECK: [[UNSIGNED:%.*]] = call spir_func i32 @_Z3maxjj(i32 [[LAST]], i32 [[I]])
; CHECK-NEXT: icmp ne i32 [[UNSIGNED]], [[LAST]]
; CHECK: [[NEGATED:%.*]] = call spir_func i32 @_Z3maxjj(i32 [[I]], i32 [[LAST]])
; CHECK-NEXT: icmp ne i32 [[NEGATED]], [[LAST]]
define spir_func void @inclusive(i32 %last) {
entry:
  br label %first
first:
  %i = phi i32 [ 0, %entry ], [ %next, %third ]
  %within = icmp sle i32 %i, %last
  br i1 %within, label %second, label %done
second:
  %below = icmp ult i32 %last, %i
  br i1 %below, label %done, label %third
third:
  %next = add i32 %i, 1
  %above = icmp ugt i32 %i, %last
  %not_above = xor i1 %above, true
  br i1 %not_above, label %first, label %done
done:
  ret void
}

; CHECK-LABEL: @others(
; CHECK-NOT: call
; CHECK: ret void
define spir_func void @others(i32 %first, i32 %end) {
entry:
  %any = icmp sle i32 %first, %end
  br i1 %any, label %strict, label %done
strict:
  %i = phi i32 [ %first, %entry ], [ %next, %constant ]
  %within = icmp slt i32 %i, %end
  br i1 %within, label %constant, label %done
constant:
  %next = add i32 %i, 1
  %small = icmp sle i32 %i, 99
  br i1 %small, label %strict, label %done
done:
  ret void
}

; CHECK-LABEL: @with_barrier(
; CHECK-NOT: max
; CHECK: icmp ule
define spir_func void @with_barrier(i32 %last) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call spir_func void @_Z7barrierj(i32 1)
  %next = add i32 %i, 1
  %within = icmp ule i32 %next, %last
  br i1 %within, label %loop, label %done
done:
  ret void
}

declare spir_func void @_Z7barrierj(i32)
