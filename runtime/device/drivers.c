#include "device/drivers.h"

#include "vendors/amd/device.h"
#include "vendors/intel/device.h"
#include "vendors/nvidia/device.h"

/* clang-format off */
const clp_driver CLP_DRIVERS[] = {
    {"pocl", "PoCL", "Portable Computing Language", .quoting = CLP_QUOTES_NO_ESCAPES,
     .macros = "macro=-__SPIR__ macro=-__SPIR macro=-__SPIR64__ macro=-__SPIR64",
     .defaults_to_own_version = true,
     .lacks_spir_builtins = true, .garbles_wide_vectors = true, .skips_constructors = true,
     .variables = {"POCL_"}, .option_variables = "POCL_EXTRA_BUILD_FLAGS",
     .harmless_variables = {"POCL_CACHE_DIR=", "POCL_KERNEL_CACHE=", "POCL_DEBUG=", "POCL_DEVICES=",
                            "POCL_MAX_PTHREAD_COUNT=", "POCL_CPU_MAX_CU_COUNT=", "POCL_AFFINITY="},
     .keeps_argument_info = true, .fixes_binary_when_asked = true, .most_kernels_to_save = 2,
     .own_cache_switch = "POCL_KERNEL_CACHE", .own_cache_folder = "POCL_CACHE_DIR"},
    {"intel", "Intel's driver", "Intel", .quoting = CLP_QUOTES_FULL_ESCAPES, .needs_language = true,
     .query_arch = clp_intel_query_arch,
     .macros = "macro=-CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE",
     .silent_extensions = "cl_khr_icd cl_khr_il_program cl_khr_spir cl_khr_device_uuid "
         "cl_khr_command_buffer cl_khr_command_buffer_mutable_dispatch cl_khr_image2d_from_buffer "
         "cl_khr_spirv_linkonce_odr cl_khr_spirv_queries cl_khr_suggested_local_work_size "
         "cl_intel_concurrent_dispatch cl_intel_device_partition_by_names cl_intel_devicelib_assert "
         "cl_intel_exec_by_local_thread cl_intel_spirv_subgroups cl_intel_unified_shared_memory",
     .variables = {"CL_CONFIG_", "VOLCANO_", "IGC_", "NEO", "Override",
                                                       "Inject"},
     .option_variables = "IGC_ExtraOCLOptions InjectApiBuildOptions",
     .library_files = "cl.cfg", .local_files = "igdrcl.config neo.config"},
    {"nvidia", "NVIDIA's driver", "NVIDIA", .query_arch = clp_nvidia_query_arch,
     .macros = "macro=-CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE", .defaults_to_own_version = true,
     .silent_extensions = "cl_nv_compiler_options cl_nv_device_attribute_query",
     .variables = {"CUDA_FORCE_", "CUDA_DISABLE_", "__NV_"}, .own_cache_folder = "CUDA_CACHE_PATH"},
    {"amd", "AMD's driver", "AMD Accelerated", .query_arch = clp_amd_query_arch,
     .macros = "macro=__AMD__ before-2.0=-cl_khr_subgroups before-2.0=-cl_khr_depth_images "
         "before-2.0=macro=-CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE",
     .silent_extensions = "cl_khr_gl_sharing cl_khr_image2d_from_buffer cl_amd_assembly_program "
         "cl_amd_copy_buffer_p2p cl_amd_device_attribute_query",
     .unread_forms = CLP_FORM_BIT(CLP_SPIRV) | CLP_FORM_BIT(CLP_SPIR),
     .variables = {"AMD_OCL_", "GPU_", "HSA_"}, .harmless_variables = {"GPU_DEVICE_ORDINAL="},
     .option_variables = "AMD_OCL_BUILD_OPTIONS AMD_OCL_BUILD_OPTIONS_APPEND"},
    {"mesa", "Rusticl", "rusticl", .variables = {"RUSTICL_"}, .loads_binaries_slowly = true},
    {"mesa", "Clover", "Clover", .variables = {"CLOVER_"},
     .option_variables = "CLOVER_EXTRA_BUILD_OPTIONS CLOVER_EXTRA_COMPILE_OPTIONS",
     .loads_binaries_slowly = true},
    {"clvk", "clvk", "clvk", .variables = {"CLVK_"}, .option_variables = "CLVK_CLSPV_OPTIONS",
     .local_files = "clvk.conf /etc/clvk.conf /usr/local/etc/clvk.conf"},
    {"oclgrind", "Oclgrind", "Oclgrind", .variables = {"OCLGRIND_"}, .misquotes_lines = true,
     .option_variables = "OCLGRIND_BUILD_OPTIONS"},
    /* Any other platform, and the variables that several drivers read. */
    {"", "the driver", "",
     .variables = {"OCL_", "CPATH=", "C_INCLUDE_PATH="}, .harmless_variables = {"OCL_ICD_"}},
};
/* clang-format on */

const size_t CLP_DRIVER_COUNT = CLP_COUNT(CLP_DRIVERS);

const clp_driver *clp_driver_of(const char *platform_name)
{
    const clp_driver *driver = CLP_DRIVERS;
    while (!clp_starts_with(platform_name, driver->platform))
        driver++;
    return driver;
}
