// An index wraps when it is narrowed, and its constant is added after the widening.
// Right: cf2500c0
// RUN: ptx_needs nvptx-indexes %s -O0
// PTX-NOT: +912]
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    ulong c = (ulong)in[i] + 100;
    char j = c;
    ((global char *)out)[i + 2048] = j;
    ((global ulong *)out)[i + 1024] = c;
    out[i] = (in + 128)[j];
}
