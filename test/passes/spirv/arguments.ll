; A fence that varies becomes the strongest, and a fourth dimension has a size of 1.
; RUN: check_pass spirv-arguments %s
; The pass deletes the call of that size. With freed memory overwritten, a later look at it crashes.
; RUN: export MALLOC_PERTURB_=165 GLIBC_TUNABLES=glibc.malloc.tcache_count=0
; RUN: check_pass spirv-arguments %s
target triple = "spir64-unknown-unknown"

; CHECK: call spir_func void @_Z7barrierj(i32 3)
; CHECK-NEXT: ret i64 1
define spir_func i64 @f(i32 %fence) {
  call spir_func void @_Z7barrierj(i32 %fence)
  %size = call spir_func i64 @_Z15get_global_sizej(i32 3)
  ret i64 %size
}
declare spir_func void @_Z7barrierj(i32)
declare spir_func i64 @_Z15get_global_sizej(i32)
