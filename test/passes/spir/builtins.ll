; atom_add on 32 bits becomes atomic_add.
; RUN: check_pass spir-builtins %s --implicit-check-not=atom_add
; RUN: check_pass spir-prepare %s --implicit-check-not=atom_add
target triple = "spir64-unknown-unknown"

; CHECK: call spir_func i32 @_Z10atomic_addPU3AS1Vii(
define spir_kernel void @k(i32 addrspace(1)* %p) {
  call spir_func i32 @_Z8atom_addPU3AS1Vii(i32 addrspace(1)* %p, i32 1)
  ret void
}
declare spir_func i32 @_Z8atom_addPU3AS1Vii(i32 addrspace(1)*, i32)
