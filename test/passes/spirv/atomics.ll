; An atomic gets the global pointer that its generic one came from.
; RUN: check_pass spirv-atomics %s --implicit-check-not=addrspacecast
target triple = "spir64-unknown-unknown"

; CHECK: call spir_func i32 @_Z11atomic_loadPU3AS1VU7_Atomici({{.*}} %p)
define spir_kernel void @k(i32 addrspace(1)* %p) {
  %generic = addrspacecast i32 addrspace(1)* %p to i32 addrspace(4)*
  call spir_func i32 @_Z11atomic_loadPU3AS4VU7_Atomici(i32 addrspace(4)* %generic)
  ret void
}
declare spir_func i32 @_Z11atomic_loadPU3AS4VU7_Atomici(i32 addrspace(4)*)
