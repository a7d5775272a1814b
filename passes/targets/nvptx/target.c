/* NVIDIA's GPUs: PTX from LLVM's back end, and cubins from ptxas. */
#include "targets/common/target.h"

#include "format/signature.h"
#include "ir/prune.h"
#include "legalise/legalise.h"
#include "targets/nvptx/bodies.h"
#include "targets/nvptx/device/folds.h"
#include "targets/nvptx/mends.h"
#include "targets/nvptx/nvptx.h"
#include "vendors/nvidia/toolkit.h"

#include <stdlib.h>
#include <string.h>

enum { PTX = CLP_FORM_BIT(CLP_PTX), CUBIN = CLP_FORM_BIT(CLP_CUBIN), OLDEST_SM = 50 };
enum { MOST_REGISTERS = 255 }; /* that a work-item can have */

/* The value of one of the driver's options, or 0 without it. */
static bool read_count(const target_options *o, const char *option, uint64_t *count)
{
    const char *text = clp_list_value(o->build, option);
    *count = 0;
    return !text || clp_parse_count(text, count);
}

static target_status check(target_code *code)
{
    uint64_t count;
    if (!read_count(&code->options, NVPTX_REGISTERS_OPTION, &count))
        return target_fail(code, TARGET_BAD_USAGE, NVPTX_REGISTERS_OPTION " takes a number");
    if (!read_count(&code->options, NVPTX_LEVEL_OPTION, &count) || count > 4)
        return target_fail(code, TARGET_BAD_USAGE, NVPTX_LEVEL_OPTION " takes 0 to 4");
    if (code->forms & CUBIN && !code->options.arches->count)
        return target_fail(code, TARGET_BAD_USAGE,
                           "a cubin is for one kind of GPU: name it with --arch=sm_NN or --device");
    if (code->options.address_bits == 32)
        return target_fail(code, TARGET_BAD_USAGE,
                           "NVIDIA's forms have 64-bit addresses, so -m32 cannot apply");
    const char *toolkit = clp_list_value(code->options.flags, CLP_CUDA_PATH_FLAG);
    clp_buf libdevice = {0};
    if (toolkit && !clp_nvidia_find_libdevice(code->options.flags, &libdevice))
        target_fail(code, TARGET_BAD_USAGE, "%s%s is no CUDA toolkit: it has no " CLP_LIBDEVICE,
                    CLP_CUDA_PATH_FLAG, toolkit);
    target_status status = toolkit && !libdevice.size ? TARGET_BAD_USAGE : TARGET_DONE;
    clp_buf_free(&libdevice);
    return status;
}

static unsigned oldest_architecture(const clp_list *arches)
{
    unsigned oldest = 0;
    for (size_t i = 0; i < arches->count; i++) {
        unsigned sm = clp_number_after(arches->items[i], "sm_");
        oldest = !oldest || sm < oldest ? sm : oldest;
    }
    return oldest ? oldest : OLDEST_SM;
}

static void add_clang_args(const target_options *o, clp_list *args)
{
    nvptx_add_clang_args(oldest_architecture(o->arches), args);
    /* The driver's own macros, by which programs know that they may hold inline PTX. */
    clp_list_split(args, "-D__NV_CL_C_VERSION=__OPENCL_C_VERSION__ -Dcl_nv_pragma_unroll=1", " ");
    clp_list_add(args, "-fgnu-keywords"); /* asm, with no underscores */
}

static void set_machine(target_code *code)
{
    const target_options *o = &code->options;
    code->machine = nvptx_machine(code->module, oldest_architecture(o->arches),
                                  clp_list_has(o->build, "-cl-fp32-correctly-rounded-divide-sqrt"),
                                  clp_list_has(o->build, "-cl-fast-relaxed-math"));
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(code->machine);
    LLVMSetTarget(code->module, NVPTX_TRIPLE);
    LLVMSetModuleDataLayout(code->module, layout);
    LLVMDisposeTargetData(layout);
}

static const named_pass NVPTX_PASSES[] = {
    {"nvptx-unions", "pass and return unions with all their bytes", .run = gpu_pass_unions_whole},
    {"nvptx-maths", "call builtins for the intrinsics that the GPU lacks",
     .run = legalise_library_maths},
    {"nvptx-groups", "define the sub-group and work-group functions", .run = nvptx_define_groups},
    {"nvptx-halves", "define the builtins of half", .run = nvptx_define_halves},
    {"nvptx-atomics", "define OpenCL C 2.0's atomics", .run = nvptx_define_atomics},
    {"nvptx-spaces", "define the queries of generic pointers", .run = nvptx_define_spaces},
    {"nvptx-kernels", "set calling conventions and required sizes, and inline calls of kernels",
     .run = nvptx_mark_kernels},
    {"nvptx-library", "link clpipe's own builtins", .try_module = nvptx_link_own_library},
    {"nvptx-images", "turn calls on images into instructions that name them",
     .run = nvptx_lower_images},
    {"nvptx-conversions", "define the builtins that round, saturate or store halves",
     .run = nvptx_define_conversions},
    {"nvptx-libclc", "link libclc for the other builtins", .try_module = nvptx_link_libclc},
    {"nvptx-printf", "turn printf into the driver's vprintf", .try_module = nvptx_lower_printf},
    {0},
};

static const named_pass ALL_PASSES[] = {
    {"nvptx-builtins", "run the nvptx- passes that come before the optimiser",
     .steps = NVPTX_PASSES},
    {"nvptx-legalise", "run the mends that come between it and the back end", .steps = NVPTX_MENDS},
    {0},
};

static bool legalise_for_back_end(const target_code *code, clp_buf *error)
{
    return gpu_run_passes(code, NVPTX_MENDS, error);
}

/* The driver too flushes denormals when it may relax the maths. */
static bool flushes_denormals(const target_options *o)
{
    return clp_list_has(o->build, "-cl-denorms-are-zero") ||
           clp_list_has(o->build, "-cl-fast-relaxed-math");
}

static bool add_maths(target_code *code)
{
    const target_options *o = &code->options;
    clp_buf path = {0};
    nvptx_maths maths = {.libdevice = clp_nvidia_find_libdevice(o->flags, &path) ? path.data : NULL,
                         .sm = oldest_architecture(o->arches),
                         .is_relaxed = clp_list_has(o->build, "-cl-fast-relaxed-math"),
                         .flushes_denormals = flushes_denormals(o),
                         .rounds_exactly =
                             clp_list_has(o->build, "-cl-fp32-correctly-rounded-divide-sqrt")};
    bool is_used, ok = nvptx_link_maths(code->module, &maths, &is_used, &code->error);
    if (is_used)
        code->library = maths.libdevice ? CLP_MATHS_FROM_LIBDEVICE : CLP_MATHS_FROM_LIBCLC;
    if (is_used && !maths.libdevice)
        code->advice = "no CUDA toolkit was found, so NVIDIA's forms take their maths from libclc, "
                       "which runs at about half the speed. Install the toolkit, and put its ptxas "
                       "on PATH or name its folder with --cuda-path";
    clp_buf_free(&path);
    return ok;
}

/* libclc 22 leaves a few functions, such as isinf and log, to libdevice. */
static void refuse_without_libdevice(target_code *code)
{
    const char *name = nvptx_wanted_of_libdevice(code->module);
    if (name && code->library && clp_equal(code->library, CLP_MATHS_FROM_LIBCLC))
        target_refuse(code, PTX | CUBIN,
                      "the program, or this version of libclc, calls libdevice's '%s'. Install the "
                      "CUDA toolkit, and put its ptxas on PATH or name its folder with --cuda-path",
                      name);
}

static target_status add_builtins(target_code *code)
{
    static const clp_list all_kernels;
    if (check(code)) /* an input may have 32-bit addresses */
        return TARGET_BAD_USAGE;
    set_machine(code);
    if (code->options.is_object)
        return TARGET_DONE;
    clp_buf reason = {0};
    if (!gpu_run_passes(code, NVPTX_PASSES, &reason))
        target_refuse(code, PTX | CUBIN, "%s", reason.data);
    clp_buf_free(&reason);
    if (code->forms && !add_maths(code))
        return TARGET_BAD_INPUT;
    pass_prune(code->module, &all_kernels);
    refuse_without_libdevice(code);
    uint64_t registers;
    if (read_count(&code->options, NVPTX_REGISTERS_OPTION, &registers) && registers &&
        registers <= MOST_REGISTERS)
        nvptx_limit_registers(code->module, (unsigned)registers);
    nvptx_set_attributes(code->module, flushes_denormals(&code->options));
    return TARGET_DONE;
}

/* What the optimised module still needs and NVIDIA's forms cannot give it. */
static void list_unsupported(const target_code *code, clp_list *names)
{
    clp_signatures all;
    clp_signatures_read(code->kernels, &all);
    gpu_list_undefined(code->module, NVPTX_PRINTF, names);
    for (const clp_kernel *k = all.kernels; k < all.kernels + all.count; k++)
        for (const clp_argument *a = k->arguments; a < k->arguments + k->argument_count; a++)
            if ((clp_argument_is_image(a) && !nvptx_takes_image(a)) ||
                clp_equal(a->base_type, "queue_t") || clp_has_word(a->qualifiers, "pipe"))
                clp_list_add_once(names,
                                  clp_has_word(a->qualifiers, "pipe") ? "pipe" : a->base_type);
    clp_signatures_free(&all);
}

/* PTX 8.1 raised the limit on a kernel's arguments, for sm_70 and later. */
enum { OLD_PARAMETER_BYTES = 4352, MOST_PARAMETER_BYTES = 32764, FIRST_WITH_MORE = 70 };

static void check_parameters(const target_code *code, clp_list *lacking)
{
    uint64_t bytes = nvptx_most_parameter_bytes(code->module);
    if (bytes > MOST_PARAMETER_BYTES)
        clp_list_addf(lacking, "arguments of more than %d bytes", MOST_PARAMETER_BYTES);
    else if (bytes > OLD_PARAMETER_BYTES &&
             oldest_architecture(code->options.arches) < FIRST_WITH_MORE)
        clp_list_addf(lacking, "arguments of more than %d bytes before --arch=sm_%d",
                      OLD_PARAMETER_BYTES, FIRST_WITH_MORE);
}

/* LLVM 15 cannot name that version. */
static void raise_version(LLVMModuleRef module, clp_buf *ptx)
{
    char *version = strstr(ptx->data, "\n.version ");
    if (version && nvptx_most_parameter_bytes(module) > OLD_PARAMETER_BYTES) {
        version += strlen("\n.version ");
        version[0] = '8';
        version[2] = '1';
    }
}

static target_status refuse(target_code *code)
{
    clp_list lacking = {0};
    clp_buf text = {0};
    gpu_list_unsupported(code->module, WARP_SIZE, &lacking);
    if (LLVMGetFirstGlobalAlias(code->module))
        clp_list_addf(&lacking, "the alias '%s'", ir_name(LLVMGetFirstGlobalAlias(code->module)));
    if (!code->options.is_object)
        list_unsupported(code, &lacking);
    check_parameters(code, &lacking);
    nvptx_list_bad_names(code->module, &lacking);
    clp_list_join(&lacking, ", ", &text);
    if (lacking.count)
        target_refuse(code, PTX | CUBIN, "not supported for NVIDIA: %s", text.data);
    target_check_variables(code, PTX | CUBIN, "PTX", NULL);
    clp_list_free(&lacking);
    clp_buf_free(&text);
    return TARGET_DONE;
}

/* What ptxas rejects, such as wrong inline PTX, the driver would reject as PTX too. */
static target_status add_cubins(target_code *code, clp_span ptx)
{
    nvptx_assembly result = NVPTX_ASSEMBLED;
    for (size_t i = 0; !result && i < code->options.arches->count; i++) {
        clp_buf cubin = {0};
        result = nvptx_assemble(code, code->options.arches->items[i], ptx, &cubin, &code->error);
        if (!result)
            target_add_image(code, CLP_CUBIN, &cubin, NULL);
        clp_buf_free(&cubin);
    }
    if (result == NVPTX_REJECTED) {
        target_refuse(code, PTX | CUBIN, "%s", code->error.data);
        code->image_count = 0;
    }
    return result == NVPTX_NOT_RUN ? TARGET_BAD_INPUT : TARGET_DONE;
}

/* The back end changes the module that it writes, so it gets a copy. */
static target_status measure(target_code *code)
{
    const clp_list *arches = code->options.arches;
    LLVMModuleRef copy = LLVMCloneModule(code->module);
    clp_buf ptx = {0}, ignored = {0}; /* write_forms reports it */
    if (!code->options.is_object && nvptx_write(code, copy, &ptx, &ignored))
        for (size_t i = 0; i == 0 || i < arches->count; i++)
            nvptx_measure(code, arches->count ? arches->items[i] : NULL, clp_buf_span(&ptx));
    LLVMDisposeModule(copy);
    clp_buf_free(&ptx);
    clp_buf_free(&ignored);
    return TARGET_DONE;
}

static target_status write_forms(target_code *code)
{
    if (code->forms & CUBIN && LLVMGetNamedFunction(code->module, NVPTX_PRINTF)) {
        if (!code->options.is_bundled)
            return target_fail(code, TARGET_BAD_INPUT,
                               "it uses printf, and a cubin that does so crashes the application; "
                               "write PTX or a bundle");
        clp_list_add(&code->warnings, "uses printf, so the bundle has PTX and no cubin");
        code->forms = PTX;
    }
    clp_buf ptx = {0}, error = {0};
    target_status status = TARGET_DONE;
    if (code->library)
        clp_buf_printf(&ptx, "// %s\n", code->library);
    if (nvptx_write(code, code->module, &ptx, &error))
        raise_version(code->module, &ptx);
    else
        target_refuse(code, PTX | CUBIN, "%s", error.data);
    if (code->forms & CUBIN)
        status = add_cubins(code, clp_buf_span(&ptx));
    if (!status && code->forms & PTX)
        target_add_image(code, CLP_PTX, &ptx, NULL);
    clp_buf_free(&ptx);
    clp_buf_free(&error);
    return status;
}

const target NVPTX_TARGET = {
    .name = "nvptx",
    .vendor = "NVIDIA",
    .forms = PTX | CUBIN,
    .needs_opaque_pointers = true,
    .own_functions = NVPTX_PRINTF,
    .passes = ALL_PASSES,
    .disjoint_spaces = 1 << IR_GLOBAL | 1 << IR_LOCAL | 1 << NVPTX_CONSTANT,
    .survey = nvptx_survey,
    .check = check,
    .add_clang_args = add_clang_args,
    .retarget = nvptx_retarget,
    .build_late = nvptx_build_late,
    .add_builtins = add_builtins,
    .refuse = refuse,
    .legalise = legalise_for_back_end,
    .measure = measure,
    .write = write_forms,
};
