// A kernel for each extension of the GPUs that brings builtins, where the GPU has its macro.
#define LANE get_global_id(0)

#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void halves(global half2 *p)
{
    p[LANE] = fma(p[LANE], sqrt(p[0]), (half2)1.5h);
}
#endif
#ifdef cl_khr_fp64
kernel void doubles(global double *p)
{
    p[LANE] = sqrt(p[LANE]);
}
#endif
#ifdef cl_khr_int64_extended_atomics
kernel void long_atomics(global long *p)
{
    atom_max(p, atom_add(p + 1, 1));
}
#endif

#if defined(cl_khr_subgroups) || defined(cl_intel_subgroups)
kernel void sub_groups(global int *p)
{
    sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
    p[LANE] = sub_group_reduce_add(p[LANE]) + sub_group_broadcast(p[LANE], 1) + get_sub_group_id();
}
#endif
#ifdef cl_khr_subgroup_extended_types
kernel void extended_types(global short *p)
{
    p[LANE] = sub_group_scan_inclusive_max(p[LANE]);
}
#endif
#ifdef cl_khr_subgroup_ballot
kernel void ballot(global uint *p)
{
    p[LANE] = sub_group_ballot_bit_count(sub_group_ballot(p[LANE]));
}
#endif
#ifdef cl_khr_subgroup_non_uniform_vote
kernel void vote(global int *p)
{
    p[LANE] = sub_group_elect() + sub_group_non_uniform_all(p[LANE]);
}
#endif
#ifdef cl_khr_subgroup_non_uniform_arithmetic
kernel void arithmetic(global int *p)
{
    p[LANE] = sub_group_non_uniform_reduce_mul(p[LANE]);
}
#endif
#if defined(cl_khr_subgroup_shuffle) && defined(cl_khr_subgroup_shuffle_relative)
kernel void shuffles(global int *p)
{
    p[LANE] = sub_group_shuffle_up(sub_group_shuffle(p[LANE], 1), 1);
}
#endif
#ifdef cl_khr_subgroup_clustered_reduce
kernel void clusters(global int *p)
{
    p[LANE] = sub_group_clustered_reduce_add(p[LANE], 4);
}
#endif

#ifdef cl_intel_subgroups
__attribute__((intel_reqd_sub_group_size(16))) kernel void intel_ints(global uint *p)
{
    intel_sub_group_block_write(p, intel_sub_group_shuffle_xor(intel_sub_group_block_read(p), 1));
}
#endif
#ifdef cl_intel_subgroups_char
kernel void intel_chars(global uchar *p)
{
    p[LANE] = intel_sub_group_reduce_add(intel_sub_group_block_read_uc(p));
}
#endif
#ifdef cl_intel_subgroups_short
kernel void intel_shorts(global ushort *p)
{
    p[LANE] = intel_sub_group_broadcast(intel_sub_group_block_read_us(p), 1);
}
#endif
#ifdef cl_intel_subgroups_long
kernel void intel_longs(global ulong *p)
{
    intel_sub_group_block_write_ul(p, intel_sub_group_block_read_ul2(p).y);
}
#endif
#ifdef cl_intel_subgroup_local_block_io
kernel void intel_locals(global uint *p, local uint *near)
{
    p[LANE] = intel_sub_group_block_read(near);
}
#endif

#ifdef __opencl_c_integer_dot_product_input_4x8bit
kernel void dots(global uint *p)
{
    p[LANE] =
        dot_acc_sat(as_uchar4(p[0]), as_uchar4(p[LANE]), dot(as_uchar4(p[1]), as_uchar4(p[2])));
}
#endif
#ifdef __opencl_c_integer_dot_product_input_4x8bit_packed
kernel void packed_dots(global uint *p)
{
    p[LANE] = dot_4x8packed_ss_int(p[0], p[LANE]);
}
#endif
#ifdef cl_khr_extended_bit_ops
kernel void bits(global uint *p)
{
    p[LANE] = bit_reverse(bitfield_insert(p[0], bitfield_extract_unsigned(p[LANE], 1, 3), 4, 5));
}
#endif
#ifdef __opencl_c_ext_fp32_global_atomic_add
kernel void float_sums(global atomic_float *p) { atomic_fetch_add(p, 1.5f); }
#endif
#if defined(__opencl_c_ext_fp32_local_atomic_min_max) && !defined(NO_BOUNDS)
kernel void float_bounds(local atomic_float *p) { atomic_fetch_max(p, 1.5f); }
#endif
#ifdef __opencl_c_ext_fp64_global_atomic_add
kernel void double_atomics(global atomic_double *p)
{
    atomic_fetch_sub(p, 1.5);
}
#endif
#if defined(__opencl_c_ext_fp16_global_atomic_min_max) && !defined(NO_BOUNDS)
kernel void half_bounds(global atomic_half *p)
{
    atomic_store(p, atomic_fetch_min(p + 2, 1.5h));
}
#endif
#ifdef __opencl_c_ext_fp16_global_atomic_add
kernel void half_sums(global atomic_half *p)
{
    atomic_fetch_add(p, 1.5h);
}
#endif
#ifdef __opencl_c_work_group_collective_functions
kernel void work_groups(global int *p)
{
    p[LANE] = work_group_scan_exclusive_add(p[LANE]);
}
#endif

#ifdef __IMAGE_SUPPORT__
#ifdef cl_khr_depth_images
kernel void depths(read_only image2d_depth_t image, global float *p)
{
    *p = read_imagef(image, (int2)0);
}
#endif
#ifdef cl_khr_3d_image_writes
kernel void volumes(write_only image3d_t image)
{
    write_imagef(image, (int4)0, (float4)1);
}
#endif
#ifdef cl_khr_mipmap_image
kernel void levels(read_only image2d_t image, sampler_t sampler, global float4 *p)
{
    *p = read_imagef(image, sampler, (float2)0, 1.0f);
}
#endif
#endif

#ifdef cl_amd_media_ops2
kernel void media(global uint *p)
{
    p[LANE] = amd_bfe(amd_bitalign(p[0], p[1], p[LANE]), 2u, 3u);
}
#endif
