// A volatile variable is reached by a generic address, so ptxas cannot keep it in a register.
// Right: 046480c0
// REQUIRES: !llvm22
// RUN: ptx_needs nvptx-volatiles %s
// PTX: st.local.{{.}}32
// PTX: ld.local.{{.}}32
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    volatile uint step = in[i] & 7;
    step += 2;
    out[i] = i * step;
}
