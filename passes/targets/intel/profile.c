/* The extensions, features and macros of Intel's GPUs, by the traits of vendors/intel/gpus.h. They
 * are those of driver 26.27 with CLP_INTEL_CURRENT, and those of 22.43 without.
 *
 * They are a table, and not a question to ocloc, because version 22.43 has no such query, and the
 * answer of 26.27 leaves out some that its driver defines. */
#include "source/predefines.h"
#include "targets/intel/intel.h"
#include "vendors/intel/gpus.h"

/* A feature of cl_ext_float_atomics, for both kinds of memory. */
#define ATOMIC(type, operation)                                                                    \
    " __opencl_c_ext_" type "_global_atomic_" operation " __opencl_c_ext_" type                    \
    "_local_atomic_" operation

static const struct {
    unsigned traits; /* the GPU has all of these */
    const char *words;
    unsigned without; /* and none of these */
    unsigned since;   /* the first version of OpenCL C with the words */
} ROWS[] = {
    {0,
     .words = CLP_CORE_EXTENSIONS
     " opencl=300 cl_khr_fp16 cl_khr_subgroup_ballot cl_khr_subgroup_clustered_reduce "
     "cl_khr_subgroup_extended_types cl_khr_subgroup_non_uniform_arithmetic "
     "cl_khr_subgroup_non_uniform_vote cl_khr_subgroup_shuffle cl_khr_subgroup_shuffle_relative "
     "cl_intel_subgroups cl_intel_subgroups_char cl_intel_subgroups_long cl_intel_subgroups_short "
     "cl_intel_required_subgroup_size cl_intel_split_work_group_barrier cl_intel_packed_yuv "
     "cl_intel_planar_yuv"},
    /* These are for the host, but have macros too. */
    {0, .words =
            "cl_khr_create_command_queue cl_khr_device_uuid cl_khr_icd cl_khr_il_program "
            "cl_khr_priority_hints cl_khr_suggested_local_work_size cl_khr_throttle_hints "
            "cl_intel_accelerator cl_intel_command_queue_families cl_intel_device_attribute_query "
            "cl_intel_driver_diagnostics cl_intel_mem_force_host_memory"},

    {0, "cl_khr_spir cl_intel_sharing_format_query macro=FP_FAST_FMAF",
     .without = CLP_INTEL_CURRENT},
    {CLP_INTEL_DOUBLES, "macro=FP_FAST_FMA", .without = CLP_INTEL_CURRENT},
    {CLP_INTEL_CURRENT,
     .words =
         "cl_ext_float_atomics cl_khr_expect_assume cl_khr_extended_bit_ops cl_khr_external_memory "
         "cl_khr_icd_unloadable cl_khr_integer_dot_product cl_khr_spirv_linkonce_odr "
         "cl_khr_spirv_queries cl_intel_kernel_allocations_info "
         "__opencl_c_integer_dot_product_input_4x8bit "
         "__opencl_c_integer_dot_product_input_4x8bit_packed macro=CL_VERSION_3_1=310 "
         "macro=-__SPIR__"},
    {CLP_INTEL_CURRENT,
     ATOMIC("fp32", "add") ATOMIC("fp32", "min_max") ATOMIC("fp16", "load_store")
         ATOMIC("fp16", "min_max"),
     .since = 200},
    {CLP_INTEL_CURRENT | CLP_INTEL_DOUBLES, ATOMIC("fp64", "add") ATOMIC("fp64", "min_max"),
     .since = 200},
    {CLP_INTEL_HALF_ATOMICS,
     ATOMIC("fp16", "add") ATOMIC("bfloat16", "add") ATOMIC("bfloat16", "min_max")
         ATOMIC("bfloat16", "load_store"),
     .since = 200},

    {CLP_INTEL_OPENCL_2,
     .words = CLP_INT64_ATOMICS
     " cl_khr_spirv_no_integer_wrap_decoration cl_intel_spirv_subgroups "
     "cl_intel_unified_shared_memory __opencl_c_generic_address_space "
     "__opencl_c_program_scope_global_variables __opencl_c_atomic_order_acq_rel "
     "__opencl_c_atomic_order_seq_cst __opencl_c_atomic_scope_device "
     "__opencl_c_atomic_scope_all_devices __opencl_c_work_group_collective_functions "
     "__opencl_c_subgroups"},
    {CLP_INTEL_IMAGES,
     .words = "images cl_khr_3d_image_writes cl_khr_depth_images cl_khr_image2d_from_buffer "
              "__opencl_c_read_write_images macro=__opencl_c_images"},
    {CLP_INTEL_IMAGES, "macro=__opencl_c_3d_image_writes", .since = 200},
    {CLP_INTEL_IMAGES | CLP_INTEL_OPENCL_2,
     .words = "cl_khr_mipmap_image cl_khr_mipmap_image_writes"},
    {CLP_INTEL_IMAGES | CLP_INTEL_CURRENT,
     .words = "cl_khr_gl_depth_images cl_khr_gl_event cl_khr_gl_msaa_sharing cl_khr_gl_sharing "
              "cl_intel_sharing_format_query"},
    {CLP_INTEL_DOUBLES, .words = "cl_khr_fp64"},
    {CLP_INTEL_PIPES, .words = "__opencl_c_pipes"},
    {CLP_INTEL_KHR_SUB_GROUPS, .words = "cl_khr_subgroups"},
    {CLP_INTEL_MEDIA_BLOCKS, .words = "cl_intel_media_block_io"},
    {CLP_INTEL_MEDIA_BLOCKS | CLP_INTEL_OPENCL_2, .words = "cl_intel_spirv_media_block_io"},
    {CLP_INTEL_MOTION, .words = "cl_intel_motion_estimation cl_intel_advanced_motion_estimation "
                                "cl_intel_device_side_avc_motion_estimation"},
    {CLP_INTEL_MOTION | CLP_INTEL_OPENCL_2,
     .words = "cl_intel_spirv_device_side_avc_motion_estimation"},
    {CLP_INTEL_LOCAL_BLOCKS, .words = "cl_intel_subgroup_local_block_io"},
    {CLP_INTEL_BUFFER_PROPERTIES, .words = "cl_intel_create_buffer_with_properties"},
    {CLP_INTEL_BFLOATS, .words = "cl_intel_bfloat16_conversions"},
    {CLP_INTEL_MATRICES, .words = "cl_intel_subgroup_matrix_multiply_accumulate"},
    {CLP_INTEL_SPLIT_MATRICES, .words = "cl_intel_subgroup_split_matrix_multiply_accumulate"},
    {CLP_INTEL_MATRICES,
     "cl_intel_dot_accumulate cl_intel_subgroup_split_matrix_multiply_accumulate",
     .without = CLP_INTEL_CURRENT},
    {CLP_INTEL_2D_BLOCKS,
     .words = "cl_intel_subgroup_extended_block_read cl_khr_subgroup_named_barrier"},
    {CLP_INTEL_2D_BLOCKS | CLP_INTEL_CURRENT,
     .words = "cl_intel_subgroup_2d_block_io cl_intel_subgroup_buffer_prefetch"},
    {CLP_INTEL_2D_BLOCKS | CLP_INTEL_CURRENT | CLP_INTEL_MATRICES,
     .words = "cl_intel_subgroup_matrix_multiply_accumulate_tf32"},
};

void intel_add_profile(unsigned traits, unsigned language, clp_list *words)
{
    for (size_t i = 0; i < CLP_COUNT(ROWS); i++) {
        bool has_traits =
            (traits & ROWS[i].traits) == ROWS[i].traits && !(traits & ROWS[i].without);
        if (has_traits && language >= ROWS[i].since)
            clp_list_split(words, ROWS[i].words, " ");
    }
    if (language == 200) /* even a GPU with no images has this macro then */
        clp_list_add(words, "macro=cl_khr_3d_image_writes");
}
