// The builtins of cl_intel_subgroups and its companions, which Clang does not declare on demand.
#pragma clang system_header
#define __BUILTIN __attribute__((overloadable, convergent))

#define __SHUFFLES(T)                                                                              \
    T __BUILTIN intel_sub_group_shuffle(T, uint);                                                  \
    T __BUILTIN intel_sub_group_shuffle_down(T, T, uint);                                          \
    T __BUILTIN intel_sub_group_shuffle_up(T, T, uint);                                            \
    T __BUILTIN intel_sub_group_shuffle_xor(T, uint);
#define __VECTOR_SHUFFLES(T)                                                                       \
    __SHUFFLES(T) __SHUFFLES(T##2) __SHUFFLES(T##3) __SHUFFLES(T##4) __SHUFFLES(T##8) __SHUFFLES(T##16)

#define __BROADCAST(T) T __BUILTIN intel_sub_group_broadcast(T, uint);
#define __NARROW(T)                                                                                \
    __VECTOR_SHUFFLES(T)                                                                           \
    __BROADCAST(T) __BROADCAST(T##2) __BROADCAST(T##3) __BROADCAST(T##4) __BROADCAST(T##8)         \
    T __BUILTIN intel_sub_group_reduce_add(T);                                                     \
    T __BUILTIN intel_sub_group_reduce_min(T);                                                     \
    T __BUILTIN intel_sub_group_reduce_max(T);                                                     \
    T __BUILTIN intel_sub_group_scan_exclusive_add(T);                                             \
    T __BUILTIN intel_sub_group_scan_exclusive_min(T);                                             \
    T __BUILTIN intel_sub_group_scan_exclusive_max(T);                                             \
    T __BUILTIN intel_sub_group_scan_inclusive_add(T);                                             \
    T __BUILTIN intel_sub_group_scan_inclusive_min(T);                                             \
    T __BUILTIN intel_sub_group_scan_inclusive_max(T);

#define __IN_MEMORY(space, V, T, read, write)                                                      \
    V __BUILTIN read(const space T *);                                                             \
    void __BUILTIN write(space T *, V);
#ifdef cl_intel_subgroup_local_block_io
#define __IN_LOCAL(...) __IN_MEMORY(local, __VA_ARGS__)
#else
#define __IN_LOCAL(...)
#endif
#define __IN_IMAGE(from, to, V, read, write)                                                       \
    V __BUILTIN read(from image2d_t, int2);                                                        \
    void __BUILTIN write(to image2d_t, int2, V);
#if !defined(__IMAGE_SUPPORT__)
#define __IN_IMAGES(...)
#elif defined(__opencl_c_read_write_images)
#define __IN_IMAGES(...)                                                                           \
    __IN_IMAGE(read_only, write_only, __VA_ARGS__) __IN_IMAGE(read_write, read_write, __VA_ARGS__)
#else
#define __IN_IMAGES(...) __IN_IMAGE(read_only, write_only, __VA_ARGS__)
#endif
#define __BLOCKS(V, T, read, write)                                                                \
    __IN_MEMORY(global, V, T, read, write) __IN_LOCAL(V, T, read, write) __IN_IMAGES(V, read, write)

__VECTOR_SHUFFLES(float) __VECTOR_SHUFFLES(int) __VECTOR_SHUFFLES(uint)
__SHUFFLES(long) __SHUFFLES(ulong)
#ifdef cl_khr_fp64
__SHUFFLES(double)
#endif
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
__SHUFFLES(half)
#pragma OPENCL EXTENSION cl_khr_fp16 : disable
#endif
__BLOCKS(uint, uint, intel_sub_group_block_read, intel_sub_group_block_write)
__BLOCKS(uint2, uint, intel_sub_group_block_read2, intel_sub_group_block_write2)
__BLOCKS(uint4, uint, intel_sub_group_block_read4, intel_sub_group_block_write4)
__BLOCKS(uint8, uint, intel_sub_group_block_read8, intel_sub_group_block_write8)

#if defined(cl_intel_subgroups_char) || defined(cl_intel_subgroups_short) || defined(cl_intel_subgroups_long)
__BLOCKS(uint, uint, intel_sub_group_block_read_ui, intel_sub_group_block_write_ui)
__BLOCKS(uint2, uint, intel_sub_group_block_read_ui2, intel_sub_group_block_write_ui2)
__BLOCKS(uint4, uint, intel_sub_group_block_read_ui4, intel_sub_group_block_write_ui4)
__BLOCKS(uint8, uint, intel_sub_group_block_read_ui8, intel_sub_group_block_write_ui8)
#endif

#ifdef cl_intel_subgroups_char
__NARROW(char) __NARROW(uchar)
__BLOCKS(uchar, uchar, intel_sub_group_block_read_uc, intel_sub_group_block_write_uc)
__BLOCKS(uchar2, uchar, intel_sub_group_block_read_uc2, intel_sub_group_block_write_uc2)
__BLOCKS(uchar4, uchar, intel_sub_group_block_read_uc4, intel_sub_group_block_write_uc4)
__BLOCKS(uchar8, uchar, intel_sub_group_block_read_uc8, intel_sub_group_block_write_uc8)
__BLOCKS(uchar16, uchar, intel_sub_group_block_read_uc16, intel_sub_group_block_write_uc16)
#endif

#ifdef cl_intel_subgroups_short
__NARROW(short) __NARROW(ushort)
__BLOCKS(ushort, ushort, intel_sub_group_block_read_us, intel_sub_group_block_write_us)
__BLOCKS(ushort2, ushort, intel_sub_group_block_read_us2, intel_sub_group_block_write_us2)
__BLOCKS(ushort4, ushort, intel_sub_group_block_read_us4, intel_sub_group_block_write_us4)
__BLOCKS(ushort8, ushort, intel_sub_group_block_read_us8, intel_sub_group_block_write_us8)
#endif

#ifdef cl_intel_subgroups_long
__BLOCKS(ulong, ulong, intel_sub_group_block_read_ul, intel_sub_group_block_write_ul)
__BLOCKS(ulong2, ulong, intel_sub_group_block_read_ul2, intel_sub_group_block_write_ul2)
__BLOCKS(ulong4, ulong, intel_sub_group_block_read_ul4, intel_sub_group_block_write_ul4)
__BLOCKS(ulong8, ulong, intel_sub_group_block_read_ul8, intel_sub_group_block_write_ul8)
#endif
