// An index wraps to a negative char, and its constant is added after the widening.
// Right: bb6228f7
// REQUIRES: rocm-libraries
// RUN: ptx_needs nvptx-indexes %s
// RUN: amd_needs amd-indexes gfx906 %s
// PTX: +512]
// AMD: offset:512
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    char j = ((global const char *)in)[i] + 100;
    ((global char *)out)[i + 2048] = j;
    out[i] = (in + 128)[j];
}
