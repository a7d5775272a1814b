// Half of a long is or-ed with all ones, and stays as it was.
// Right: 9897d6bc
// REQUIRES: rocm-libraries
// RUN: clpipe --strict $rocm --arch=gfx906 -c --emit=hsaco --stop-after=optimise --passes=amd-ors %s | FileCheck %s
// CHECK-NOT: = or {{i64|<. x i32>}}
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    ulong x = ((global const ulong *)in)[i];
    ((global ulong *)out)[i] = x | as_ulong((uint2)(in[i + 600], -1));
    ((global ulong *)out)[i + 256] = x | as_ulong((uint2)(-1, in[i + 601]));
    ((global ulong *)out)[i + 512] = x | ~(ulong)in[i + 602];
    ((global ulong *)out)[i + 768] = x | -1L << (in[i + 603] & 31);
    ((global uint2 *)out)[i + 1024] = as_uint2(x) | (uint2)(0xff, -1);
    ((global uint4 *)out)[i + 768] = vload4(i, in) | (uint4)(0, 0, 1, -1);
}
