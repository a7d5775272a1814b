#include "device/drivers.h"

#include "vendors/amd/device.h"
#include "vendors/amd/groups.h"
#include "vendors/intel/device.h"
#include "vendors/nvidia/device.h"

static const char NO_FASTER[] = "this driver's binaries load no faster";

/* clang-format off */
const clp_driver CLP_DRIVERS[] = {
    {"pocl", "PoCL", "Portable Computing Language", .quoting = CLP_QUOTES_NO_ESCAPES,
     .defaults_to_own_version = true, .needs_attached_attributes = true,
     .faulty_builtins_before = 7, .skips_constructors = true, .wide_mul24 = "full",
     .variables = {"POCL_"}, .option_variables = "POCL_EXTRA_BUILD_FLAGS",
     .harmless_variables = {"POCL_CACHE_DIR=", "POCL_KERNEL_CACHE=", "POCL_DEBUG=", "POCL_DEVICES=",
                            "POCL_MAX_PTHREAD_COUNT=", "POCL_CPU_MAX_CU_COUNT=", "POCL_AFFINITY="},
     .keeps_argument_info = true, .fixes_binary_when_asked = true, .most_kernels_to_save = 2,
     .own_cache_switch = "POCL_KERNEL_CACHE", .own_cache_folder = "POCL_CACHE_DIR"},
    {"intel", "Intel's driver", "Intel", .quoting = CLP_QUOTES_FULL_ESCAPES, .needs_language = true,
     .sub_group_language = "-cl-std=CL2.0", /* for the CPU runtime 2026 */
     .query_arch = clp_intel_query_arch, .widens_uniform_calls = true,
     .needs_attached_attributes = true, .wide_mul24 = "cut", .fuses_unevenly = true,
     .variables = {"CL_CONFIG_", "VOLCANO_", "IGC_", "NEO", "Override", "Inject"},
     .option_variables = "IGC_ExtraOCLOptions InjectApiBuildOptions",
     .library_files = "cl.cfg", .local_files = "igdrcl.config neo.config"},
    {"nvidia", "NVIDIA's driver", "NVIDIA", .query_arch = clp_nvidia_query_arch,
     .mark = "__NV_CL_C_VERSION", .gpu_macros = "__NVPTX__", .defaults_to_own_version = true,
     .unlisted_features = "__opencl_c_generic_address_space "
                          "__opencl_c_program_scope_global_variables __opencl_c_atomic_order_acq_rel "
"__opencl_c_atomic_order_seq_cst __opencl_c_atomic_scope_device "
"__opencl_c_atomic_scope_all_devices",
     .variables = {"CUDA_FORCE_", "CUDA_DISABLE_", "__NV_"}, .own_cache_folder = "CUDA_CACHE_PATH"},
    {"amd", "AMD's driver", "AMD Accelerated", .query_arch = clp_amd_query_arch,
     .binary_options = clp_amd_binary_options, .crashes_on_profile = true,
     .mark = "__AMD__", .gpu_macros = "__AMDGPU__ __AMDGCN__",
     .unread_forms = CLP_FORM_BIT(CLP_SPIRV) | CLP_FORM_BIT(CLP_SPIR),
     .variables = {"AMD_OCL_", "GPU_", "HSA_"}, .harmless_variables = {"GPU_DEVICE_ORDINAL="},
     .option_variables = "AMD_OCL_BUILD_OPTIONS AMD_OCL_BUILD_OPTIONS_APPEND"},
    {"mesa", "Rusticl", "rusticl",
     .variables = {"RUSTICL_"}, .why_never_saved = NO_FASTER},
    {"mesa", "Clover", "Clover", .variables = {"CLOVER_"},
     .option_variables = "CLOVER_EXTRA_BUILD_OPTIONS CLOVER_EXTRA_COMPILE_OPTIONS",
     .why_never_saved = NO_FASTER},
    {"clvk", "clvk", "clvk", .variables = {"CLVK_"}, .option_variables = "CLVK_CLSPV_OPTIONS",
     .local_files = "clvk.conf /etc/clvk.conf /usr/local/etc/clvk.conf"},
    {"oclgrind", "Oclgrind", "Oclgrind", .variables = {"OCLGRIND_"}, .misquotes_lines = true,
     .defines_unlisted = true, .option_variables = "OCLGRIND_BUILD_OPTIONS",
     .needs_attached_attributes = true,
     .why_never_saved = "from a binary, Oclgrind cannot quote the source"},
    /* Any other platform, and the variables that several drivers read. */
    {"", "the driver", "",
     .variables = {"OCL_", "CPATH=", "C_INCLUDE_PATH="}, .harmless_variables = {"OCL_ICD_"}},
};
/* clang-format on */

const size_t CLP_DRIVER_COUNT = CLP_COUNT(CLP_DRIVERS);

const clp_driver *clp_driver_of(const char *platform_name)
{
    CLP_ASSERT(!*CLP_DRIVERS[CLP_DRIVER_COUNT - 1].platform); /* so the search ends */
    const clp_driver *driver = CLP_DRIVERS;
    while (!clp_starts_with(platform_name, driver->platform))
        driver++;
    return driver;
}

const clp_driver *clp_driver_of_device(cl_device_id device)
{
    cl_platform_id platform = NULL;
    clp_buf name = {0};
    if (device && !clp_cl->clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id),
                                           &platform, NULL))
        clp_platform_string(platform, CL_PLATFORM_NAME, &name);
    const clp_driver *driver = clp_driver_of(clp_buf_str(&name));
    clp_buf_free(&name);
    return driver;
}
