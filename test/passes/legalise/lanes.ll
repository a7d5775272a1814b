; A step into a vector counts bytes, in an instruction or a constant. A step up to one stays.
; RUN: check_pass legalise-pointers %s
target triple = "spir64-unknown-unknown"

%overlay = type { <3 x i32> }
@slot = internal addrspace(3) global %overlay undef

; CHECK-NOT: getelementptr {{.*}}%overlay
; CHECK: store i32 1,
; CHECK-NOT: getelementptr {{.*}}%overlay
; CHECK: store i32 2,
; CHECK-NOT: getelementptr {{.*}}%overlay,
; CHECK: store i32 3,
; CHECK: getelementptr %overlay, {{.*}}, i64 %i, i32 0
define spir_func void @f(%overlay* %p, i64 %i) {
  %fourth = getelementptr %overlay, %overlay* %p, i64 0, i32 0, i64 3
  store i32 1, i32* %fourth
  %any = getelementptr %overlay, %overlay* %p, i64 0, i32 0, i64 %i
  store i32 2, i32* %any
  store i32 3, i32 addrspace(3)* getelementptr (%overlay, %overlay addrspace(3)* @slot, i64 0, i32 0, i64 3)
  %whole = getelementptr %overlay, %overlay* %p, i64 %i, i32 0
  store <3 x i32> zeroinitializer, <3 x i32>* %whole
  ret void
}
