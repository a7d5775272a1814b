/* Writes a device's profile: words for what code compiled for it may assume, such as
 * "cl_khr_fp64 images opencl=300 spirv=2". The compiler's process cannot query a device, so it gets
 * these words as an argument. driver/cc/stages/profile.c reads them. */
#include "device/device.h"

/* cl_ext_float_atomics has queries of its own for its features. Older headers lack their names. */
static void add_float_atomics(const clp_device *device, clp_list *names)
{
    /* There is a query for each type. It has a bit for each operation on global memory, and the
     * same bits higher up for local memory. */
    enum { FIRST_QUERY = 0x4231, LOCAL_SHIFT = 16 };
    static const char *const types[] = {"fp32", "fp64", "fp16"};
    static const char *const operations[] = {"load_store", "add", "min_max"};
    for (cl_uint type = 0; type < CLP_COUNT(types); type++) {
        cl_bitfield bits = 0;
        clp_cl->clGetDeviceInfo(device->id, FIRST_QUERY + type, sizeof bits, &bits, NULL);
        for (size_t i = 0; i < CLP_COUNT(operations); i++) {
            if (bits >> i & 1)
                clp_list_addf(names, "__opencl_c_ext_%s_global_atomic_%s", types[type],
                              operations[i]);
            if (bits >> (LOCAL_SHIFT + i) & 1)
                clp_list_addf(names, "__opencl_c_ext_%s_local_atomic_%s", types[type],
                              operations[i]);
        }
    }
}

/* Adds what a CPU's driver does where OpenCL leaves it a choice, so that clpipe can do the same. */
static void add_cpu_choices(const clp_device *device, clp_buf *words)
{
    enum { INTS_OF_AVX2 = 8 };
    if (device->driver->wide_mul24)
        clp_buf_printf(words, " mul24=%s", device->driver->wide_mul24);
    if (device->driver->fuses_unevenly &&
        clp_device_number(device->id, CL_DEVICE_NATIVE_VECTOR_WIDTH_INT) >= INTS_OF_AVX2)
        clp_buf_puts(words, " mad=fused");
}

void clp_device_profile(const clp_device *device, clp_buf *words)
{
    clp_list names = {0};
    clp_list_split(&names, clp_buf_str(&device->extensions), " ");
    if (clp_list_has(&names, "cl_ext_float_atomics"))
        add_float_atomics(device, &names);
    clp_list_join(&names, " ", words);
    clp_buf_printf(words, "%s opencl=%u", device->has_images ? " images" : "", device->opencl);
    if (device->spirv >= 0)
        clp_buf_printf(words, " spirv=%d", device->spirv);
    if (device->is_embedded)
        clp_buf_puts(words, " macro=__EMBEDDED_PROFILE__");
    if (device->driver->defaults_to_own_version)
        clp_buf_printf(words, " language=CL%u.%u", device->opencl / 100, device->opencl / 10 % 10);
    if (!device->is_gpu)
        add_cpu_choices(device, words);
    clp_list_free(&names);
}

void clp_profile_compiler_args(const char *words, unsigned address_bits, const char *arch,
                               clp_list *args)
{
    clp_list_addf(args, "--profile-words=%s", words);
    clp_list_add(args, address_bits == 32 ? "-m32" : "-m64");
    if (!*arch)
        return;
    if (clp_forms_need_tool(clp_default_forms(arch)))
        clp_list_addf(args, CLP_DEVICE_ARCH_FLAG "%s", arch);
    else
        clp_list_addf(args, "--arch=%s", arch);
}

void clp_device_compiler_args(const clp_device *device, clp_list *args)
{
    clp_buf words = {0};
    clp_device_profile(device, &words);
    clp_profile_compiler_args(clp_buf_str(&words), device->address_bits, clp_buf_str(&device->arch),
                              args);
    args->failed |= words.failed;
    clp_buf_free(&words);
}
