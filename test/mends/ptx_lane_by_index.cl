// A lane that is chosen at run time, of a vector in local or constant memory, is read as if its
// address were generic.
// Right: 66bb0e77
// REQUIRES: llvm15 || llvm18 || llvm19
// RUN: ptx_needs nvptx-lanes %s
// PTX: ld.shared
// PTX: ld.const
constant uint4 T[2] = {(uint4)(3, 1, 4, 1), (uint4)(5, 9, 2, 6)};
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    local uint4 l[64];
    uint j = get_local_id(0), n = in[i + 1024] >> 30;
    l[j] = vload4(i, in);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = l[63 - j][n];
    out[i + 256] = T[i & 1][n];
}
