// As ptx_lane_by_index.cl, for a lane that is written.
// Right: 59377a40
// REQUIRES: llvm18 || llvm19
// RUN: ptx_needs nvptx-lanes %s
// PTX: bar.sync
// PTX: st.shared
// PTX: bar.sync
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    local uint4 l[64];
    uint j = get_local_id(0), n = in[i + 1024] >> 30, x = in[i];
    l[j] = vload4(i, in);
    barrier(CLK_LOCAL_MEM_FENCE);
    l[63 - j][n] = x;
    barrier(CLK_LOCAL_MEM_FENCE);
    vstore4(l[j], i, out);
}
