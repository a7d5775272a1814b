/* The macros that a vendor's driver defines on its GPUs. A device's queries do not settle these: a
 * driver lists extensions that have no macro, and defines others that it does not list, often for
 * some languages only. So each vendor has a record of what its driver was seen to do.
 *
 * The compiler gives these macros to the code that it makes for --arch, and the loader answers for
 * the driver from the same record. test/tools/arch_macros.py holds both against the drivers. */
#ifndef CLP_PREDEFINES_H
#define CLP_PREDEFINES_H

#include <stdbool.h>

/* Each text has words with spaces between, and none is NULL. */
typedef struct clp_predefines {
    /* What it defines on every GPU: in any language, and besides in OpenCL C 2.0 and in 3.0. */
    const char *always, *in_2_0, *in_3_0;
    /* The starts of the other names that it leaves undefined, even if the device lists them. */
    const char *never;
    /* The starts of the names on which its versions differ in a way that no query shows. */
    const char *unsure;
    /* The macros whose value is the version of the language in force. */
    const char *follow_language;
    bool defaults_to_3_0; /* without -cl-std, the language is OpenCL C 3.0 and not 1.2 */
    bool defines_listed;  /* each extension that a device lists has its macro */
} clp_predefines;

/* The features of OpenCL C 3.0 that are part of 2.0 on any device. */
#define CLP_OPENCL_2_FEATURES                                                                      \
    "__opencl_c_generic_address_space __opencl_c_program_scope_global_variables "                  \
    "__opencl_c_atomic_order_acq_rel __opencl_c_atomic_order_seq_cst "                             \
    "__opencl_c_atomic_scope_device __opencl_c_atomic_scope_all_devices "                          \
    "__opencl_c_work_group_collective_functions __opencl_c_read_write_images "                     \
    "__opencl_c_pipes __opencl_c_device_enqueue"
/* The extensions that OpenCL 1.1 made part of every device. */
#define CLP_CORE_EXTENSIONS                                                                        \
    "cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics "                              \
    "cl_khr_global_int32_extended_atomics cl_khr_local_int32_base_atomics "                        \
    "cl_khr_local_int32_extended_atomics"
#define CLP_INT64_ATOMICS "cl_khr_int64_base_atomics cl_khr_int64_extended_atomics"
/* What all three vendors have. Each builds on Clang, and these builtins are in each version of it
 * that they have used. */
#define CLP_OF_EVERY_GPU                                                                           \
    "__ENDIAN_LITTLE__ "                                                                           \
    "__clang__ __llvm__ __has_builtin __has_builtin(__builtin_assume) "                            \
    "__has_builtin(__builtin_clz) __has_builtin(__builtin_expect) "                                \
    "__has_builtin(__builtin_nontemporal_load) __has_builtin(__builtin_nontemporal_store) "        \
    "__has_builtin(__builtin_popcount) __has_builtin(__builtin_prefetch) "                         \
    "__has_builtin(__builtin_unreachable)"
/* The starts of the names that only a compiler for AMD's GPUs may have. */
#define CLP_OF_AMDGPU                                                                              \
    "__AMD __gfx __GFX __amdgcn_ __HAS_FMAF__ __HAS_FP64__ __HAS_LDEXPF__ "                        \
    "__has_builtin(__builtin_amdgcn_"

typedef enum {
    CLP_NOT_RECORDED, /* the record does not speak of it, so the rules for any driver hold */
    CLP_PREDEFINED,
    CLP_NOT_PREDEFINED,
    CLP_UNSURE,
} clp_predefined;

/* What it defines on every GPU in that version of OpenCL C, such as 200, besides `always`. */
const char *clp_predefines_in(const clp_predefines *vendor, unsigned language);
/* `listed` has the device's extensions and features, with spaces between. */
clp_predefined clp_predefined_state(const clp_predefines *vendor, const char *listed,
                                    unsigned language, const char *name);

#endif
