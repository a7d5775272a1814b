/* AMD's GPUs: code objects from LLVM's back end, ROCm's device libraries and lld. */
#include "ir/prune.h"
#include "legalise/legalise.h"
#include "targets/amdgpu/amdgpu.h"
#include "targets/amdgpu/mends.h"

enum { HSACO = CLP_FORM_BIT(CLP_HSACO) };

static bool move_tables(LLVMModuleRef module, clp_buf *error)
{
    return legalise_globals_into(module, AMDGPU_CONSTANT, error);
}

static const named_pass AMDGPU_PASSES[] = {
    {"amd-unions", "pass and return unions with all their bytes", .run = gpu_pass_unions_whole},
    {"amd-three-halves", "make vstorea_half3 store three halves, not four",
     .run = legalise_three_halves},
    {"amd-conversions", "convert a NaN to 0, and round an integer to a half correctly",
     .run = amdgpu_mend_conversions},
    {"amd-maths", "call builtins for the intrinsics that the GPU has only roughly",
     .run = legalise_library_maths},
    {"amd-printf", "turn printf into records in the driver's buffer",
     .try_module = amdgpu_lower_printf},
    {"amd-tables", "move Clang's tables out of private memory", .try_module = move_tables},
    {"amd-kernels", "set calling conventions and sizes of groups, and inline calls of kernels",
     .run = amdgpu_mark_kernels},
    {0},
};

static const named_pass LINKED_PASSES[] = {
    {"amd-wrapping", "let the integer builtins of ROCm's libraries overflow",
     .run_function = amdgpu_let_builtins_wrap},
    {0},
};

static const named_pass ALL_PASSES[] = {
    {"amd-builtins", "run the amd- passes that come before ROCm's libraries are linked",
     .steps = AMDGPU_PASSES},
    {"amd-linked", "run those that come after them", .steps = LINKED_PASSES},
    {"amd-legalise", "run the mends that come between the optimiser and the back end",
     .steps = AMDGPU_MENDS},
    {0},
};

/* A unit has one architecture, which `check` has accepted. With -E it may have none. */
static amdgpu_gpu gpu_of(const target_options *o)
{
    amdgpu_gpu gpu;
    clp_buf ignored = {0};
    amdgpu_find_gpu(o, o->arches->count ? o->arches->items[0] : "gfx900", &gpu, &ignored);
    clp_buf_free(&ignored);
    return gpu;
}

static bool find_parts(const target_options *o, clp_buf *libraries, clp_buf *error)
{
    clp_buf linker = {0};
    bool ok = amdgpu_find_libraries(o->flags, libraries, error) &&
              (o->wants_text || amdgpu_find_linker(o->flags, &linker, error));
    clp_buf_free(&linker);
    return ok;
}

static void survey(const target_options *o, clp_form form, target_offer *offer)
{
    (void)form;
    clp_buf libraries = {0}, text = {0};
    clp_list all = {0}, lacking = {0};
    offer->is_missing = !find_parts(o, &libraries, &text);
    amdgpu_list_gpus(&all);
    for (size_t i = 0; !offer->is_missing && i < all.count; i++)
        clp_list_add(amdgpu_libraries_know(libraries.data, all.items[i]) ? &offer->arches
                                                                         : &lacking,
                     all.items[i]);
    if (lacking.count) {
        clp_list_join(&lacking, ", ", &text);
        clp_buf_puts(&text, " need newer device libraries, named with --rocm-path");
    }
    if (text.size)
        clp_list_add(&offer->notes, text.data);
    clp_list_free(&all);
    clp_list_free(&lacking);
    clp_buf_free(&libraries);
    clp_buf_free(&text);
}

static target_status check(target_code *code)
{
    const target_options *o = &code->options;
    if (!o->arches->count)
        return target_fail(code, TARGET_BAD_USAGE,
                           "an AMD code object is for one kind of GPU: name it with --arch=gfxNNN "
                           "or --device ('clpipe targets' lists the names)");
    if (o->address_bits == 32)
        return target_fail(code, TARGET_BAD_USAGE,
                           "AMD's code has 64-bit addresses, so -m32 cannot apply");
    clp_buf libraries = {0};
    bool ok = find_parts(o, &libraries, &code->error);
    for (size_t i = 0; ok && i < o->arches->count; i++) {
        amdgpu_gpu gpu;
        ok =
            amdgpu_find_gpu(o, o->arches->items[i], &gpu, &code->error) &&
            (amdgpu_libraries_know(libraries.data, gpu.id.processor) ||
             clp_fail(&code->error,
                      "the device libraries in %s do not know %s; name newer ones with --rocm-path",
                      libraries.data, gpu.id.processor));
    }
    clp_buf_free(&libraries);
    return ok ? TARGET_DONE : TARGET_BAD_USAGE;
}

static void add_clang_args(const target_options *o, clp_list *args)
{
    amdgpu_gpu gpu = gpu_of(o);
    amdgpu_add_clang_args(&gpu, args);
    clp_list_add(args, "-D__AMD__=1"); /* the driver's own, by which programs know it */
}

static void refuse_listed(target_code *code, clp_list *lacking)
{
    clp_buf text = {0};
    clp_list_join(lacking, ", ", &text);
    if (lacking->count)
        target_refuse(code, HSACO, "not supported for %s: %s", code->options.arches->items[0],
                      text.data);
    clp_buf_free(&text);
    clp_list_free(lacking);
}

static target_status add_builtins(target_code *code)
{
    static const clp_list all_kernels;
    amdgpu_gpu gpu = gpu_of(&code->options);
    code->machine = amdgpu_set_machine(code->module, &gpu);
    if (code->options.is_object || !code->forms)
        return TARGET_DONE;
    clp_list lacking = {0};
    FOR_FUNCTIONS (function, code->module) /* the library has it, but nothing here has run it */
        if (clp_starts_with(ir_name(function), "__enqueue_kernel") && LLVMGetFirstUse(function))
            clp_list_add_once(&lacking, "enqueue_kernel");
    amdgpu_list_wide_sub_groups(code->module, &gpu, &lacking);
    amdgpu_list_zeroed_pointers(code->module, &lacking);
    refuse_listed(code, &lacking);
    amdgpu_settle_language(code->module, code->options.build);
    clp_buf reason = {0}, libraries = {0};
    if (code->forms && !gpu_run_passes(code, AMDGPU_PASSES, &reason))
        target_refuse(code, HSACO, "%s", reason.data);
    bool ok =
        !code->forms || (amdgpu_find_libraries(code->options.flags, &libraries, &code->error) &&
                         amdgpu_link_libraries(code->module, libraries.data, &gpu,
                                               code->options.build, &code->error));
    if (ok && code->forms) {
        pass_prune(code->module, &all_kernels);
        amdgpu_set_attributes(code->module, &gpu);
        ok = gpu_run_passes(code, LINKED_PASSES, &code->error);
    }
    clp_buf_free(&reason);
    clp_buf_free(&libraries);
    return ok ? TARGET_DONE : TARGET_BAD_INPUT;
}

/* The GPUs made for computing alone have no units that sample, or none for images at all. */
static void list_image_instructions(LLVMModuleRef module, const amdgpu_gpu *gpu, clp_list *lacking)
{
    const char *name = gpu->id.processor;
    if (!clp_starts_with(name, "gfx94") && !clp_starts_with(name, "gfx95") &&
        !clp_starts_with(name, "gfx125"))
        return;
    FOR_FUNCTIONS (function, module)
        if (clp_starts_with(ir_name(function), "llvm.amdgcn.image.") && LLVMGetFirstUse(function))
            clp_list_add_once(lacking, "images");
}

static target_status refuse(target_code *code)
{
    amdgpu_gpu gpu = gpu_of(&code->options);
    clp_list lacking = {0};
    gpu_list_unsupported(code->module, gpu.wave_size, &lacking);
    if (!code->options.is_object)
        gpu_list_undefined(code->module, "", &lacking);
    list_image_instructions(code->module, &gpu, &lacking);
    refuse_listed(code, &lacking);
    return TARGET_DONE;
}

/* The libraries have code for every GPU, under tests of their control constants. A pipeline may
 * have left those, and the back end refuses the instructions of other GPUs. */
static bool prepare_for_back_end(const target_code *code, clp_buf *error)
{
    LLVMModuleRef module = code->module;
    for (LLVMValueRef at = LLVMGetFirstGlobal(module); at; at = LLVMGetNextGlobal(at))
        if (clp_starts_with(ir_name(at), "__oclc_") && LLVMGetFirstUse(at)) {
            ir_run_passes(module, "function(sccp),globaldce");
            break;
        }
    return gpu_run_passes(code, AMDGPU_MENDS, error);
}

/* The back end changes the module that it writes, so it gets a copy. */
static target_status measure(target_code *code)
{
    LLVMModuleRef copy = LLVMCloneModule(code->module);
    clp_buf assembly = {0}, ignored = {0}; /* write_forms reports it */
    if (!code->options.is_object && amdgpu_write(code, copy, LLVMAssemblyFile, &assembly, &ignored))
        amdgpu_read_figures(code, code->options.arches->items[0], assembly.data);
    LLVMDisposeModule(copy);
    clp_buf_free(&assembly);
    clp_buf_free(&ignored);
    return TARGET_DONE;
}

static target_status write_forms(target_code *code)
{
    bool is_text = code->options.wants_text;
    clp_buf written = {0}, linker = {0}, linked = {0}, reason = {0};
    amdgpu_comment_on_groups(code->module, code->options.build);
    if (amdgpu_write(code, code->module, is_text ? LLVMAssemblyFile : LLVMObjectFile, &written,
                     &reason) &&
        (is_text || (amdgpu_find_linker(code->options.flags, &linker, &reason) &&
                     amdgpu_link(linker.data, clp_buf_span(&written), &linked, &reason))))
        target_add_image(code, CLP_HSACO, is_text ? &written : &linked, NULL);
    else
        target_refuse(code, HSACO, "for %s: %s", code->options.arches->items[0], reason.data);
    clp_buf_free(&written);
    clp_buf_free(&linker);
    clp_buf_free(&linked);
    clp_buf_free(&reason);
    return TARGET_DONE;
}

const target AMDGPU_TARGET = {
    .name = "amdgpu",
    .vendor = "AMD",
    .forms = HSACO,
    .needs_opaque_pointers = true,
    .compiles_each_arch = true,
    .own_functions = "",
    .extensions = "cl_amd_media_ops cl_amd_media_ops2",
    .passes = ALL_PASSES,
    .survey = survey,
    .check = check,
    .add_clang_args = add_clang_args,
    .retarget = amdgpu_retarget,
    .add_builtins = add_builtins,
    .before_pass = amdgpu_mend_for_optimiser,
    .refuse = refuse,
    .legalise = prepare_for_back_end,
    .measure = measure,
    .write = write_forms,
};
