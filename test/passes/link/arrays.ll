; An imported array of no size is declared as its first element.
; RUN: check_pass link-arrays %s
target triple = "spir64-unknown-unknown"

; CHECK: @values = external addrspace(1) global i32
; CHECK: getelementptr i32, {{.*}} @values, i64 %i
@values = external addrspace(1) global [0 x i32]
define spir_func i32 @f(i64 %i) {
  %p = getelementptr [0 x i32], [0 x i32] addrspace(1)* @values, i64 0, i64 %i
  %x = load i32, i32 addrspace(1)* %p
  ret i32 %x
}
