; A kernel's parameters get the names of its arguments.
; RUN: check_pass spirv-metadata %s
target triple = "spir64-unknown-unknown"

; CHECK: @k(i32 %count)
; CHECK: !opencl.ocl.version
define spir_kernel void @k(i32 %0) !kernel_arg_name !{!"count"} {
  ret void
}
