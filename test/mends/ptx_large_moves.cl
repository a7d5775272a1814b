// A load and a store of 128 bytes become a loop that copies forwards, where the store is.
// Right: 87207010
// RUN: ptx_needs nvptx-large-loads %s
// PTX-NOT: st.global.{{.}}8
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    if (i >= 32)
        return;
    global ulong *p = (global ulong *)out + i * 64;
    for (int j = 0; j < 64; j++)
        p[j] = j + 1;
    vstore16(vload16(0, p), 0, p + 1 + (in[i] & 3));
    ulong16 before = ((global ulong16 *)p)[2];
    p[32 + (in[i] & 15)] = 0;
    ((global ulong16 *)p)[3] = before;
}
