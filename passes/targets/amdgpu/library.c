/* ROCm's device libraries: opencl.bc has the builtins, over ocml.bc and ockl.bc. All three ask
 * constants for the GPU and the options, and a small control library defines each of those. */
#include "link/link.h"
#include "os/os.h"
#include "os/paths.h"
#include "targets/amdgpu/amdgpu.h"
#include "vendors/amd/toolkit.h"
#include "vendors/find.h"

#include <string.h>

bool amdgpu_find_libraries(const clp_list *flags, clp_buf *folder, clp_buf *error)
{
    const char *named = clp_list_value(flags, CLP_ROCM_PATH_FLAG);
    if (clp_amd_find_library(flags, folder)) {
        clp_buf_truncate(folder, clp_path_folder(folder->data).size);
        return true;
    }
    return named
               ? clp_fail(error, "%s%s has no amdgcn/bitcode/opencl.bc", CLP_ROCM_PATH_FLAG, named)
               : clp_fail(error, "AMD's code needs ROCm's device libraries: install the package "
                                 "rocm-device-libs (rocm-device-libs-17 on Debian 13), or name a "
                                 "ROCm folder with --rocm-path");
}

static void add_isa_library(const char *processor, clp_list *names)
{
    clp_list_addf(names, "oclc_isa_version_%s.bc", clp_after(processor, "gfx"));
}

static bool has_file(const char *folder, const char *name)
{
    clp_buf path = {0};
    bool is_there = clp_find_file(clp_span_of(folder), name, &path);
    clp_buf_free(&path);
    return is_there;
}

bool amdgpu_libraries_know(const char *folder, const char *processor)
{
    clp_list names = {0};
    add_isa_library(processor, &names);
    bool is_known = has_file(folder, names.items[0]);
    clp_list_free(&names);
    return is_known;
}

static void add_control_libraries(const amdgpu_gpu *gpu, const clp_list *build, clp_list *names)
{
    bool is_relaxed = clp_list_has(build, "-cl-fast-relaxed-math");
    const struct {
        const char *name;
        bool is_on;
    } controls[] = {
        {"correctly_rounded_sqrt", clp_list_has(build, "-cl-fp32-correctly-rounded-divide-sqrt")},
        {"daz_opt", gpu->flushes_denormals},
        {"finite_only", is_relaxed || clp_list_has(build, "-cl-finite-math-only")},
        {"unsafe_math", is_relaxed || clp_list_has(build, "-cl-unsafe-math-optimizations")},
        {"wavefrontsize64", gpu->wave_size == 64},
    };
    for (size_t i = 0; i < CLP_COUNT(controls); i++)
        clp_list_addf(names, "oclc_%s_%s.bc", controls[i].name, controls[i].is_on ? "on" : "off");
    clp_list_addf(names, "oclc_abi_version_%d.bc", AMDGPU_OBJECT_VERSION);
    add_isa_library(gpu->id.processor, names);
}

/* Opening a library takes longer than compiling a small kernel. */
static bool has_imports(LLVMModuleRef module, const char *prefix)
{
    FOR_FUNCTIONS (function, module)
        if (LLVMIsDeclaration(function) && LLVMGetFirstUse(function) &&
            !LLVMGetIntrinsicID(function) && clp_starts_with(ir_name(function), prefix))
            return true;
    return false;
}

static bool link_one(LLVMModuleRef module, const char *folder, const char *name, clp_buf *error)
{
    clp_buf path = {0};
    clp_buf_printf(&path, "%s/%s", folder, name);
    LLVMModuleRef library = link_open_library(module, path.data, error);
    if (library && clp_equal(name, "opencl.bc"))
        amdgpu_bind_builtins(module, library);
    bool ok = library && link_add_library(module, library, path.data, error);
    clp_buf_free(&path);
    return ok;
}

bool amdgpu_link_libraries(LLVMModuleRef module, const char *folder, const amdgpu_gpu *gpu,
                           const clp_list *build, clp_buf *error)
{
    bool ok = !has_imports(module, "") || link_one(module, folder, "opencl.bc", error);
    ok = ok && (!has_imports(module, "__ocml_") || link_one(module, folder, "ocml.bc", error));
    ok = ok && (!has_imports(module, "__") || link_one(module, folder, "ockl.bc", error));
    clp_list controls = {0};
    add_control_libraries(gpu, build, &controls);
    for (size_t i = 0; ok && i < controls.count; i++) /* later releases of ROCm have fewer */
        ok = !has_file(folder, controls.items[i]) ||
             link_one(module, folder, controls.items[i], error);
    clp_list_free(&controls);
    return ok;
}
