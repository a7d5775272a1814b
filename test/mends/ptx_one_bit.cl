// A variable that the optimiser shrinks to one bit is read as two bytes.
// Right: 6be21000 -cl-std=CL2.0
// REQUIRES: llvm15 || llvm18
// RUN: ptx_needs nvptx-bit-loads %s -cl-std=CL2.0
// PTX: ld.global.u8 {{.*}}[flag$]
static global uint flag;
kernel void set(global uint *out, global const uint *in) { flag = 77; }
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    out[i] = flag + 1;
}
