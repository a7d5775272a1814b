; A switch's table moves to constant memory.
; RUN: check_pass legalise-globals %s --implicit-check-not=@results
target triple = "spir64-unknown-unknown"

; CHECK: @table = {{.*}}addrspace(2) constant [2 x i32] [i32 5, i32 9]
; CHECK: load i32, {{.*}}addrspace(2)
@results = private constant [2 x i32] [i32 5, i32 9]
define spir_func i32 @f(i64 %i) {
  %p = getelementptr inbounds [2 x i32], [2 x i32]* @results, i64 0, i64 %i
  %x = load i32, i32* %p
  ret i32 %x
}
