// cl_amd_media_ops and cl_amd_media_ops2, or what their specifications say where a device lacks them.
// Right: 16e47553
// REQUIRES: rocm-libraries
// RUN: amd_assembly gfx906 %s | FileCheck %s
// RUN: amd_assembly gfx906 %s -cl-ext=-cl_amd_media_ops,-cl_amd_media_ops2 | not grep v_lerp_u8
// RUN: clpipe --strict $rocm --arch=gfx906 %s -o all.clb
// CHECK-DAG: v_alignbit_b32
// CHECK-DAG: v_alignbyte_b32
// CHECK-DAG: v_lerp_u8
// CHECK-DAG: v_sad_u8
// CHECK-DAG: v_msad_u8
// CHECK-DAG: v_cvt_pk_u8_f32
#define BYTES(x) convert_uint4(as_uchar4(x))
uint total(uint4 x) { return x.x + x.y + x.z + x.w; }

#ifdef cl_amd_media_ops
#pragma OPENCL EXTENSION cl_amd_media_ops : enable
#else
#define amd_bitalign(a, b, n) (uint)(upsample(a, b) >> ((n) & 31))
#define amd_bytealign(a, b, n) amd_bitalign(a, b, 8 * (n))
#define amd_lerp(a, b, c) as_uint(convert_uchar4((BYTES(a) + BYTES(b) + (BYTES(c) & 1)) >> 1))
#define amd_sad(a, b, c) (total(abs_diff(BYTES(a), BYTES(b))) + (c))
#define amd_sadhi(a, b, c) ((amd_sad(a, b, 0) << 16) + (c))
#define amd_unpack2(a) (float)BYTES(a).z
#define amd_pack(v) as_uint(convert_uchar4(v))
#endif

#ifdef cl_amd_media_ops2
#pragma OPENCL EXTENSION cl_amd_media_ops2 : enable
#else
#define amd_msad(a, b, c) (total(BYTES(b) == 0 ? 0 : abs_diff(BYTES(a), BYTES(b))) + (c))
#define amd_bfe(a, start, width) ((a) >> (start) & (1u << (width)) - 1)
#define amd_bfm(width, start) ((1u << (width)) - 1 << (start))
#define amd_median3(a, b, c) max(min(a, b), min(max(a, b), c))
#define amd_max3(a, b, c) max(a, max(b, c))
#endif

kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0), a = in[i], b = in[i + 1], c = in[i + 2];
    uint2 pair = (uint2)(a, c);
    out[i] = amd_bitalign(a, b, c);
    out[i + 256] = amd_bytealign(a, b, c);
    out[i + 512] = amd_lerp(a, b, c);
    out[i + 768] = amd_sad(a, b, c) ^ amd_sadhi(b, c, a);
    out[i + 1024] = amd_pack((float4)(amd_unpack2(a), 1, 2, i));
    out[i + 1280] = amd_msad(a, b & 0xff00ffff, c);
    out[i + 1536] = amd_bfe(a, b & 15, c & 15) + amd_bfm(a & 15, b & 15);
    out[i + 1792] = amd_median3((int)a, (int)b, (int)c) + amd_max3(pair, pair.yx * 3, (uint2)b).y;
}
