/* The row for NVIDIA's GPUs in the table of targets, and the steps that it names. They check the
 * options, give the builtins their bodies, and write PTX and cubins. nvptx.h has the overview. */
#include "targets/common/target.h"

#include "ir/prune.h"
#include "legalise/legalise.h"
#include "targets/nvptx/bodies.h"
#include "targets/nvptx/mends.h"
#include "targets/nvptx/nvptx.h"
#include "targets/nvptx/speed.h"
#include "vendors/nvidia/toolkit.h"

#include <stdlib.h>
#include <string.h>

enum { PTX = CLP_FORM_BIT(CLP_PTX), CUBIN = CLP_FORM_BIT(CLP_CUBIN) };
enum { MOST_REGISTERS = 255 }; /* that a work-item can have */
enum { HIGHEST_LEVEL = 4 };    /* of -cl-nv-opt-level */
/* The kernels of driver 580 reach about this many instructions before it leaves calls in them. */
enum { INLINING_BUDGET = 20000 };

/* Reads the number of a build option, or 0 if the option is absent. False if it is no number. */
static bool read_count(const target_options *o, const char *option, uint64_t *count)
{
    const char *text = clp_list_value(o->build, option);
    *count = 0;
    if (!text)
        return true;
    return clp_parse_count(text, count);
}

static bool is_relaxed(const target_options *o)
{
    return clp_list_has(o->build, "-cl-fast-relaxed-math");
}

static bool rounds_exactly(const target_options *o)
{
    return clp_list_has(o->build, "-cl-fp32-correctly-rounded-divide-sqrt");
}

/* A toolkit is optional, but one that --cuda-path names must be real. */
static target_status check_toolkit(target_code *code)
{
    const char *toolkit = clp_list_value(code->options.flags, CLP_CUDA_PATH_FLAG);
    if (!toolkit)
        return TARGET_DONE;
    clp_buf libdevice = {0};
    bool is_found = clp_nvidia_find_libdevice(code->options.flags, &libdevice);
    clp_buf_free(&libdevice);
    if (is_found)
        return TARGET_DONE;
    return target_fail(code, TARGET_BAD_USAGE, "%s%s is no CUDA toolkit: it has no " CLP_LIBDEVICE,
                       CLP_CUDA_PATH_FLAG, toolkit);
}

static target_status check(target_code *code)
{
    uint64_t registers, level;
    if (!read_count(&code->options, NVPTX_REGISTERS_OPTION, &registers))
        return target_fail(code, TARGET_BAD_USAGE, NVPTX_REGISTERS_OPTION " takes a number");
    if (!read_count(&code->options, NVPTX_LEVEL_OPTION, &level) || level > HIGHEST_LEVEL)
        return target_fail(code, TARGET_BAD_USAGE, NVPTX_LEVEL_OPTION " takes 0 to %d",
                           HIGHEST_LEVEL);
    if ((code->forms & CUBIN) && code->options.arches->count == 0)
        return target_fail(code, TARGET_BAD_USAGE,
                           "a cubin is for one kind of GPU: name it with --arch=sm_NN or --device");
    if (code->options.address_bits == 32)
        return target_fail(code, TARGET_BAD_USAGE,
                           "NVIDIA's forms have 64-bit addresses, so -m32 cannot apply");
    return check_toolkit(code);
}

static void add_profile(const target_options *o, unsigned language, clp_list *words)
{
    (void)o;
    clp_list_split(words, "images opencl=300", " ");
    if (language < 300) /* our Clang has this in every language, and the driver's does not */
        clp_list_add(words, "macro=-__opencl_c_int64");
}

static void add_clang_args(const target_options *o, clp_list *args)
{
    nvptx_add_clang_args(nvptx_oldest_sm(o->arches), args);
    /* The driver defines these macros, and programs test them before they use inline PTX. */
    clp_list_split(args,
                   "-D__NV_CL_C_VERSION=__OPENCL_VERSION__ -D__NV_CL_C_VERSION_1_0=100 "
                   "-D__NV_CL_C_VERSION_1_1=110 -D__NV_CL_C_VERSION_1_2=120 "
                   "-D__NV_CL_C_VERSION_2_0=200 -D__NV_CL_C_VERSION_3_0=300",
                   " ");
    clp_list_add(args, "-fgnu-keywords"); /* allows `asm` for `__asm__` */
}

static void set_machine(target_code *code)
{
    const target_options *o = &code->options;
    code->machine =
        nvptx_machine(code->module, nvptx_oldest_sm(o->arches), rounds_exactly(o), is_relaxed(o));
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(code->machine);
    LLVMSetTarget(code->module, NVPTX_TRIPLE);
    LLVMSetModuleDataLayout(code->module, layout);
    LLVMDisposeTargetData(layout);
}

/* The passes that run before the optimiser. Each may leave calls of builtins for a later one to
 * define, and libclc gets those that remain. */
static const named_pass NVPTX_PASSES[] = {
    {"nvptx-unions", "pass and return unions with all their bytes", .run = gpu_pass_unions_whole},
    {"nvptx-maths", "call builtins for the intrinsics that the GPU lacks",
     .run = legalise_library_maths},
    {"nvptx-sincos", "join a sine and a cosine of the same angle",
     .run_function = nvptx_join_sines},
    {"nvptx-groups", "define the sub-group and work-group functions", .run = nvptx_define_groups},
    {"nvptx-halves", "define the builtins of half", .run = nvptx_define_halves},
    {"nvptx-atomics", "define OpenCL C 2.0's atomics", .run = nvptx_define_atomics},
    {"nvptx-spaces", "define the queries of generic pointers", .run = nvptx_define_spaces},
    {"nvptx-kernels", "set calling conventions and required sizes, and inline calls of kernels",
     .run = nvptx_mark_kernels},
    {"nvptx-arrays", "align private arrays for the widest access",
     .run_function = nvptx_align_arrays},
    {"nvptx-library", "link clpipe's own builtins", .try_module = nvptx_link_own_library},
    {"nvptx-images", "turn calls on images into instructions that name them",
     .run = nvptx_lower_images},
    {"nvptx-conversions", "define the builtins that round, saturate or store halves",
     .run = nvptx_define_conversions},
    {"nvptx-libclc", "link libclc for the other builtins", .try_module = nvptx_link_libclc},
    {"nvptx-printf", "turn printf into the driver's vprintf", .try_module = nvptx_lower_printf},
    {0},
};

/* The passes that run after the optimiser, and before the mends. */
static const named_pass SHAPING_PASSES[] = {
    {"nvptx-late-arrays", "give constant indexes to a private array that late constants index",
     .run_function = nvptx_free_late_arrays},
    {"nvptx-addresses", "compute an address as a step from an earlier one",
     .run_function = nvptx_step_addresses},
    {"nvptx-registers", "let a small kernel with a loop of loads use 64 registers",
     .run_function = nvptx_grant_registers},
    {0},
};

/* The GPUs whose multiplier is as fast as their adder, and works beside it. */
enum { FIRST_SM_WITH_PIPES = 70, LAST_SM_WITH_PIPES = 90 };

static const named_pass PIPE_PASSES[] = {
    {"nvptx-pipes", "move sums to the multiplier where that is idle",
     .run_function = nvptx_balance_pipes},
    {0},
};

/* This comes last, since the passes above would count the instructions that ptxas folds away. */
static const named_pass DIVISION_PASSES[] = {
    {"nvptx-late-division", "multiply where a late constant is the divisor",
     .run_function = nvptx_divide_by_late},
    {0},
};

/* What --passes can name, together with the steps of these rows. */
static const named_pass ALL_PASSES[] = {
    {"nvptx-builtins", "run the nvptx- passes that come before the optimiser",
     .steps = NVPTX_PASSES},
    {"nvptx-shape", "run those that follow it, and shape the code for ptxas",
     .steps = SHAPING_PASSES},
    {"nvptx-balance", "run the one that comes next, from sm_70 to sm_90", .steps = PIPE_PASSES},
    {"nvptx-divide", "run the one that follows that", .steps = DIVISION_PASSES},
    {"nvptx-legalise", "run the mends that come between those and the back end",
     .steps = NVPTX_MENDS},
    {0},
};

static bool legalise_for_back_end(const target_code *code, clp_buf *error)
{
    if (!gpu_run_passes(code, SHAPING_PASSES, error))
        return false;
    unsigned sm = nvptx_oldest_sm(code->options.arches);
    bool has_pipes = sm >= FIRST_SM_WITH_PIPES && sm <= LAST_SM_WITH_PIPES;
    if (has_pipes && !gpu_run_passes(code, PIPE_PASSES, error))
        return false;
    return gpu_run_passes(code, DIVISION_PASSES, error) && gpu_run_passes(code, NVPTX_MENDS, error);
}

/* The driver's compiler also flushes denormals when it may relax the maths. */
static bool flushes_denormals(const target_options *o)
{
    return clp_list_has(o->build, "-cl-denorms-are-zero") || is_relaxed(o);
}

/* Links libdevice or else libclc for the hard maths, and notes in `code` which was used. */
static bool add_maths(target_code *code)
{
    const target_options *o = &code->options;
    clp_buf path = {0};
    bool has_libdevice = clp_nvidia_find_libdevice(o->flags, &path);
    nvptx_maths maths = {.libdevice = has_libdevice ? path.data : NULL,
                         .sm = nvptx_oldest_sm(o->arches),
                         .is_relaxed = is_relaxed(o),
                         .flushes_denormals = flushes_denormals(o),
                         .rounds_exactly = rounds_exactly(o)};
    bool is_used;
    bool ok = nvptx_link_maths(code->module, &maths, &is_used, &code->error);
    if (is_used && has_libdevice) {
        code->library = CLP_MATHS_FROM_LIBDEVICE;
    } else if (is_used) {
        code->library = CLP_MATHS_FROM_LIBCLC;
        code->advice = "no CUDA toolkit was found, so NVIDIA's forms take their maths from libclc, "
                       "which runs at about half the speed. Install the toolkit, and put its ptxas "
                       "on PATH or name its folder with --cuda-path";
    }
    clp_buf_free(&path);
    return ok;
}

/* libclc 22 leaves a few functions, such as isinf and log, to libdevice. */
static void refuse_without_libdevice(target_code *code)
{
    const char *name = nvptx_wanted_of_libdevice(code->module);
    if (name && code->library && clp_equal(code->library, CLP_MATHS_FROM_LIBCLC))
        target_refuse(code, NVPTX_FORMS,
                      "the program, or this version of libclc, calls libdevice's '%s'. Install the "
                      "CUDA toolkit, and put its ptxas on PATH or name its folder with --cuda-path",
                      name);
}

/* A limit of 0, or one beyond what a work-item can have anyway, is no limit. */
static void limit_registers(target_code *code)
{
    uint64_t registers;
    if (!read_count(&code->options, NVPTX_REGISTERS_OPTION, &registers))
        return;
    if (registers > 0 && registers <= MOST_REGISTERS)
        nvptx_limit_registers(code->module, (unsigned)registers);
}

static target_status add_builtins(target_code *code)
{
    static const clp_list all_kernels; /* to pass_prune, an empty list keeps them all */
    /* The options are checked again, since an input may have brought 32-bit addresses. */
    if (check(code) != TARGET_DONE)
        return TARGET_BAD_USAGE;
    set_machine(code);
    limit_registers(code);
    if (code->options.is_object)
        return TARGET_DONE;

    clp_buf reason = {0};
    if (!gpu_run_passes(code, NVPTX_PASSES, &reason))
        target_refuse(code, NVPTX_FORMS, "%s", reason.data);
    clp_buf_free(&reason);
    bool is_refused = code->forms == 0;
    if (!is_refused && !add_maths(code))
        return TARGET_BAD_INPUT;
    pass_prune(code->module, &all_kernels);
    refuse_without_libdevice(code);
    nvptx_set_attributes(code->module, flushes_denormals(&code->options));
    return TARGET_DONE;
}

/* Arguments beyond the old limit need PTX 8.1. LLVM 15 cannot name that version, so the digits of
 * the line ".version M.N" are overwritten. */
static void raise_version(LLVMModuleRef module, clp_buf *ptx)
{
    static const char directive[] = "\n.version ";
    char *line = strstr(ptx->data, directive);
    if (line && nvptx_most_parameter_bytes(module) > NVPTX_OLD_PARAMETER_BYTES) {
        char *version = line + strlen(directive);
        version[0] = '8';
        version[2] = '1';
    }
}

static nvptx_assembly add_cubin(target_code *code, const char *architecture, clp_span ptx)
{
    clp_buf cubin = {0};
    nvptx_assembly result = nvptx_assemble(code, architecture, ptx, &cubin, &code->error);
    if (result == NVPTX_ASSEMBLED)
        target_add_image(code, CLP_CUBIN, &cubin, NULL);
    clp_buf_free(&cubin);
    return result;
}

static target_status add_cubins(target_code *code, clp_span ptx)
{
    const clp_list *arches = code->options.arches;
    for (size_t i = 0; i < arches->count; i++) {
        nvptx_assembly result = add_cubin(code, arches->items[i], ptx);
        if (result == NVPTX_NOT_RUN)
            return TARGET_BAD_INPUT;
        /* What ptxas rejects, such as wrong inline PTX, the driver would reject as PTX too. So both
         * forms are refused, and the cubins that were made so far are dropped. */
        if (result == NVPTX_REJECTED) {
            target_refuse(code, NVPTX_FORMS, "%s", code->error.data);
            code->image_count = 0;
            break;
        }
    }
    return TARGET_DONE;
}

/* The back end changes the module that it writes, so it gets a clone. If it fails, there are no
 * figures, and write_forms reports the reason. */
static target_status measure(target_code *code)
{
    if (code->options.is_object)
        return TARGET_DONE;
    const clp_list *arches = code->options.arches;
    LLVMModuleRef clone = LLVMCloneModule(code->module);
    clp_buf ptx = {0}, ignored = {0};
    if (nvptx_write(code, clone, &ptx, &ignored)) {
        if (arches->count == 0)
            nvptx_measure(code, NULL, clp_buf_span(&ptx));
        for (size_t i = 0; i < arches->count; i++)
            nvptx_measure(code, arches->items[i], clp_buf_span(&ptx));
    }
    LLVMDisposeModule(clone);
    clp_buf_free(&ptx);
    clp_buf_free(&ignored);
    return TARGET_DONE;
}

static target_status write_forms(target_code *code)
{
    bool uses_printf = LLVMGetNamedFunction(code->module, NVPTX_PRINTF) != NULL;
    if ((code->forms & CUBIN) && uses_printf) {
        if (!code->options.is_bundled)
            return target_fail(code, TARGET_BAD_INPUT,
                               "it uses printf, and a cubin that does so crashes the application; "
                               "write PTX or a bundle");
        clp_list_add(&code->warnings, "uses printf, so the bundle has PTX and no cubin");
        code->forms = PTX;
    }
    clp_buf ptx = {0}, error = {0};
    if (code->library)
        clp_buf_printf(&ptx, "// %s\n", code->library);
    if (nvptx_write(code, code->module, &ptx, &error))
        raise_version(code->module, &ptx);
    else
        target_refuse(code, NVPTX_FORMS, "%s", error.data);

    /* A refusal, here or in add_cubins, takes both forms out of `code->forms`. */
    target_status status = TARGET_DONE;
    if (code->forms & CUBIN)
        status = add_cubins(code, clp_buf_span(&ptx));
    if (status == TARGET_DONE && (code->forms & PTX))
        target_add_image(code, CLP_PTX, &ptx, NULL);
    clp_buf_free(&ptx);
    clp_buf_free(&error);
    return status;
}

const target NVPTX_TARGET = {
    .name = "nvptx",
    .vendor_without_il = "NVIDIA",
    .forms = NVPTX_FORMS,
    .needs_opaque_pointers = true,
    .has_fusing_rule = true,
    .inlining_budget = INLINING_BUDGET,
    .own_functions = NVPTX_PRINTF,
    .passes = ALL_PASSES,
    .disjoint_spaces = 1 << IR_GLOBAL | 1 << IR_LOCAL | 1 << NVPTX_CONSTANT,
    .survey = nvptx_survey,
    .check = check,
    .add_profile = add_profile,
    .add_clang_args = add_clang_args,
    .retarget = nvptx_retarget,
    .build_late = nvptx_build_late,
    .add_builtins = add_builtins,
    .before_pass = nvptx_steer_optimiser,
    .hint_loops = nvptx_hint_loops,
    .refuse = nvptx_refuse,
    .legalise = legalise_for_back_end,
    .measure = measure,
    .write = write_forms,
};
