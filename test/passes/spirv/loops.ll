; A loop that must stay rolled says so in the names of its header and its merge block.
; RUN: check_pass spirv-loops %s
target triple = "spir64-unknown-unknown"

; CHECK: "clpipe.loop k0 c0":
; CHECK: "clpipe.loop m0":
define spir_func void @f(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %end, !llvm.loop !0
end:
  ret void
}
!0 = distinct !{!0, !{!"llvm.loop.unroll.disable"}}
