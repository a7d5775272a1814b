/* Finds and links ROCm's device libraries. opencl.bc has OpenCL's builtins, which call ocml.bc for
 * maths and ockl.bc for the rest. All three read constants named __oclc_* to learn the GPU and the
 * build options. Each such constant is defined by a small *control library*, of which there is one
 * for each value. */
#include "link/link.h"
#include "os/os.h"
#include "os/paths.h"
#include "targets/amdgpu/amdgpu.h"
#include "vendors/amd/toolkit.h"
#include "vendors/find.h"

#include <string.h>

bool amdgpu_find_libraries(const clp_list *flags, clp_buf *folder, clp_buf *error)
{
    if (clp_amd_find_library(flags, folder)) {
        clp_buf_truncate(folder, clp_path_folder(folder->data).size);
        return true;
    }
    const char *named = clp_list_value(flags, CLP_ROCM_PATH_FLAG);
    if (named)
        return clp_fail(error, "%s%s has no amdgcn/bitcode/opencl.bc", CLP_ROCM_PATH_FLAG, named);
    return clp_fail(error, "AMD's code needs ROCm's device libraries: install the package "
                           "rocm-device-libs (rocm-device-libs-17 on Debian 13), or name a "
                           "ROCm folder with --rocm-path");
}

static void add_isa_library(const char *processor, clp_list *names)
{
    CLP_ASSERT(clp_starts_with(processor, "gfx"));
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

/* Whether the module calls a function that it lacks, and whose name starts with `prefix`. */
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
    bool ok = library != NULL;
    if (ok) {
        if (clp_equal(name, "opencl.bc"))
            amdgpu_bind_builtins(module, library);
        ok = link_add_library(module, library, path.data, error);
    }
    clp_buf_free(&path);
    return ok;
}

bool amdgpu_link_libraries(LLVMModuleRef module, const char *folder, const amdgpu_gpu *gpu,
                           const clp_list *build, clp_buf *error)
{
    /* Opening a library takes longer than compiling a small kernel, so each is linked only if the
     * module still imports a name that may be in it. */
    static const struct {
        const char *name, *prefix;
    } libraries[] = {{"opencl.bc", ""}, {"ocml.bc", "__ocml_"}, {"ockl.bc", "__"}};
    for (size_t i = 0; i < CLP_COUNT(libraries); i++) {
        if (!has_imports(module, libraries[i].prefix))
            continue;
        if (!link_one(module, folder, libraries[i].name, error))
            return false;
    }
    clp_list controls = {0};
    add_control_libraries(gpu, build, &controls);
    bool ok = true;
    for (size_t i = 0; ok && i < controls.count; i++)
        if (has_file(folder, controls.items[i])) /* later releases of ROCm have fewer */
            ok = link_one(module, folder, controls.items[i], error);
    clp_list_free(&controls);
    return ok;
}
