// A lane of an or with all ones stays as it was.
// Right: b0a4d800
// REQUIRES: rocm-libraries && llvm22
// RUN: amd_needs amd-ors gfx1030 %s
// AMD-NOT: v_sub_nc_u32
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    uint v = in[i]; uint2 r = (uint2)(v, -1) | (uint2)(255, v);
    out[i] = r.x - r.y;
}
