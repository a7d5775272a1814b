/* The target for AMD's GPUs. Its one form is a code object, which is made with ROCm's device
 * libraries, LLVM's back end and the linker lld. Each unit is for one GPU. This file has the
 * target's row and its steps; common/target.h says when each step runs. */
#include "ir/prune.h"
#include "legalise/legalise.h"
#include "targets/amdgpu/amdgpu.h"
#include "targets/amdgpu/mends.h"

enum { HSACO = CLP_FORM_BIT(CLP_HSACO) };

static bool move_tables(LLVMModuleRef module, clp_buf *error)
{
    return legalise_globals_into(module, AMDGPU_CONSTANT, error);
}

/* These passes run before ROCm's libraries are linked, and LINKED_PASSES after. */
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

/* A unit has one architecture, which `check` has accepted. With -E it may have none, and then
 * gfx900 stands in. */
static amdgpu_gpu gpu_of(const target_options *options)
{
    const char *name = options->arches->count ? options->arches->items[0] : "gfx900";
    amdgpu_gpu gpu;
    clp_buf ignored = {0};
    amdgpu_find_gpu(options, name, &gpu, &ignored);
    clp_buf_free(&ignored);
    return gpu;
}

/* Checks that the libraries and the linker are installed, and appends the libraries' folder. */
static bool find_parts(const target_options *options, clp_buf *libraries, clp_buf *error)
{
    if (!amdgpu_find_libraries(options->flags, libraries, error))
        return false;
    if (options->wants_text) /* assembly is not linked */
        return true;
    clp_buf linker = {0};
    bool has_linker = amdgpu_find_linker(options->flags, &linker, error);
    clp_buf_free(&linker);
    return has_linker;
}

/* Offers the GPUs that both LLVM and the libraries know, and notes those that only LLVM knows. */
static void offer_gpus(const char *libraries, target_offer *offer)
{
    clp_list all = {0}, lacking = {0};
    amdgpu_list_gpus(&all);
    for (size_t i = 0; i < all.count; i++)
        if (amdgpu_libraries_know(libraries, all.items[i]))
            clp_list_add(&offer->arches, all.items[i]);
        else
            clp_list_add(&lacking, all.items[i]);
    if (lacking.count) {
        clp_buf names = {0};
        clp_list_join(&lacking, ", ", &names);
        clp_list_addf(&offer->notes, "%s need newer device libraries, named with --rocm-path",
                      names.data);
        clp_buf_free(&names);
    }
    clp_list_free(&all);
    clp_list_free(&lacking);
}

static void survey(const target_options *options, clp_form form, target_offer *offer)
{
    (void)form;
    clp_buf libraries = {0}, error = {0};
    offer->is_missing = !find_parts(options, &libraries, &error);
    if (offer->is_missing)
        clp_list_add(&offer->notes, error.data);
    else
        offer_gpus(libraries.data, offer);
    clp_buf_free(&libraries);
    clp_buf_free(&error);
}

static bool check_arch(const target_options *options, const char *arch, const char *libraries,
                       clp_buf *error)
{
    amdgpu_gpu gpu;
    if (!amdgpu_find_gpu(options, arch, &gpu, error))
        return false;
    if (!amdgpu_libraries_know(libraries, gpu.id.processor))
        return clp_fail(
            error, "the device libraries in %s do not know %s; name newer ones with --rocm-path",
            libraries, gpu.id.processor);
    return true;
}

static target_status check(target_code *code)
{
    const target_options *options = &code->options;
    if (!options->arches->count)
        return target_fail(code, TARGET_BAD_USAGE,
                           "an AMD code object is for one kind of GPU: name it with --arch=gfxNNN "
                           "or --device ('clpipe targets' lists the names)");
    if (options->address_bits == 32)
        return target_fail(code, TARGET_BAD_USAGE,
                           "AMD's code has 64-bit addresses, so -m32 cannot apply");
    clp_buf libraries = {0};
    bool ok = find_parts(options, &libraries, &code->error);
    for (size_t i = 0; ok && i < options->arches->count; i++)
        ok = check_arch(options, options->arches->items[i], libraries.data, &code->error);
    clp_buf_free(&libraries);
    return ok ? TARGET_DONE : TARGET_BAD_USAGE;
}

/* The GPUs that are made for computing alone have no units that sample images, or no units for
 * images at all. */
static bool has_images(const amdgpu_gpu *gpu)
{
    const char *name = gpu->id.processor;
    return !clp_starts_with(name, "gfx94") && !clp_starts_with(name, "gfx95") &&
           !clp_starts_with(name, "gfx125");
}

/* The versions are those that ROCm's source gives a real GPU. Its offline devices all say 2.1. */
static void add_profile(const target_options *options, unsigned language, clp_list *words)
{
    enum { FIRST_WITH_OPENCL_2 = 9 };
    amdgpu_gpu gpu = gpu_of(options);
    bool is_opencl_2 = gpu.processor.generation >= FIRST_WITH_OPENCL_2;
    clp_list_add(words, is_opencl_2 ? "opencl=200" : "opencl=120");
    if (has_images(&gpu))
        clp_list_add(words, "images");
    else if (language < 300) /* the driver has the macro all the same */
        clp_list_split(words, "-images macro=cl_khr_3d_image_writes", " ");
    else
        clp_list_add(words, "-images");
}

static void add_clang_args(const target_options *options, clp_list *args)
{
    amdgpu_gpu gpu = gpu_of(options);
    amdgpu_add_clang_args(&gpu, args);
    clp_list_add(args, "-D__AMD__=1"); /* AMD's driver defines it, and programs test for it */
}

/* Refuses the form if `lacking` has anything, and frees that list. */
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

/* Refuses what can only be seen before the libraries are linked and the optimiser has run. */
static void refuse_early(target_code *code, const amdgpu_gpu *gpu)
{
    clp_list lacking = {0};
    /* The library has enqueue_kernel, but clpipe's code for it has never been run. */
    FOR_FUNCTIONS (function, code->module)
        if (clp_starts_with(ir_name(function), "__enqueue_kernel") && LLVMGetFirstUse(function))
            clp_list_add_once(&lacking, "enqueue_kernel");
    amdgpu_list_wide_sub_groups(code->module, gpu, &lacking);
    amdgpu_list_zeroed_pointers(code->module, &lacking);
    refuse_listed(code, &lacking);
}

/* A pass that fails here refuses the form. */
static void prepare_for_libraries(target_code *code)
{
    clp_buf reason = {0};
    if (!gpu_run_passes(code, AMDGPU_PASSES, &reason))
        target_refuse(code, HSACO, "%s", reason.data);
    clp_buf_free(&reason);
}

static bool link_libraries(target_code *code, const amdgpu_gpu *gpu)
{
    clp_buf folder = {0};
    bool ok = amdgpu_find_libraries(code->options.flags, &folder, &code->error);
    if (ok)
        ok = amdgpu_link_libraries(code->module, folder.data, gpu, code->options.build,
                                   &code->error);
    clp_buf_free(&folder);
    return ok;
}

static target_status add_builtins(target_code *code)
{
    static const clp_list all_kernels; /* to pass_prune, an empty list means every kernel */
    amdgpu_gpu gpu = gpu_of(&code->options);
    code->machine = amdgpu_set_machine(code->module, &gpu);
    if (code->options.is_object || !code->forms)
        return TARGET_DONE;
    refuse_early(code, &gpu);
    amdgpu_settle_language(code->module, code->options.build);
    if (code->forms)
        prepare_for_libraries(code);
    if (!code->forms) /* one of the steps above has refused the form */
        return TARGET_DONE;

    if (!link_libraries(code, &gpu))
        return TARGET_BAD_INPUT;
    pass_prune(code->module, &all_kernels);
    amdgpu_set_attributes(code->module, &gpu);
    if (!gpu_run_passes(code, LINKED_PASSES, &code->error))
        return TARGET_BAD_INPUT;
    return TARGET_DONE;
}

static void list_image_instructions(LLVMModuleRef module, clp_list *lacking)
{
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
    if (!has_images(&gpu))
        list_image_instructions(code->module, &lacking);
    refuse_listed(code, &lacking);
    return TARGET_DONE;
}

static bool reads_control_constants(LLVMModuleRef module)
{
    FOR_GLOBALS (global, module)
        if (clp_starts_with(ir_name(global), "__oclc_") && LLVMGetFirstUse(global))
            return true;
    return false;
}

/* The libraries have code for every GPU, under tests of their control constants. The back end
 * refuses the instructions of other GPUs, so those tests are folded here if the user's pipeline has
 * left them. */
static bool prepare_for_back_end(const target_code *code, clp_buf *error)
{
    if (reads_control_constants(code->module))
        ir_run_passes(code->module, "function(sccp),globaldce");
    return gpu_run_passes(code, AMDGPU_MENDS, error);
}

/* The back end changes the module that it writes, so it gets a clone. */
static target_status measure(target_code *code)
{
    LLVMModuleRef clone = LLVMCloneModule(code->module);
    clp_buf assembly = {0};
    clp_buf ignored = {0}; /* write_forms meets the same error, and reports it */
    if (!code->options.is_object &&
        amdgpu_write(code, clone, LLVMAssemblyFile, &assembly, &ignored))
        amdgpu_read_figures(code, code->options.arches->items[0], assembly.data);
    LLVMDisposeModule(clone);
    clp_buf_free(&assembly);
    clp_buf_free(&ignored);
    return TARGET_DONE;
}

/* Fills `image` with assembly, or with a linked code object. */
static bool write_image(const target_code *code, clp_buf *image, clp_buf *reason)
{
    if (code->options.wants_text)
        return amdgpu_write(code, code->module, LLVMAssemblyFile, image, reason);
    clp_buf object = {0}, linker = {0};
    bool ok = amdgpu_write(code, code->module, LLVMObjectFile, &object, reason);
    if (ok)
        ok = amdgpu_find_linker(code->options.flags, &linker, reason);
    if (ok)
        ok = amdgpu_link(linker.data, clp_buf_span(&object), image, reason);
    clp_buf_free(&object);
    clp_buf_free(&linker);
    return ok;
}

static target_status write_forms(target_code *code)
{
    CLP_ASSERT(code->options.arches->count > 0);
    clp_buf image = {0}, reason = {0};
    amdgpu_comment_on_groups(code->module, code->options.build);
    if (write_image(code, &image, &reason))
        target_add_image(code, CLP_HSACO, &image, NULL);
    else
        target_refuse(code, HSACO, "for %s: %s", code->options.arches->items[0], reason.data);
    clp_buf_free(&image);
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
    .passes = ALL_PASSES,
    .survey = survey,
    .check = check,
    .add_profile = add_profile,
    .add_clang_args = add_clang_args,
    .retarget = amdgpu_retarget,
    .add_builtins = add_builtins,
    .before_pass = amdgpu_mend_for_optimiser,
    .refuse = refuse,
    .legalise = prepare_for_back_end,
    .measure = measure,
    .write = write_forms,
};
