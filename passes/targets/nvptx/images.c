/* 2D images and samplers. In this driver's PTX they are not values: an instruction names the
 * kernel's parameter, or a sampler of the module. So whatever handles one is inlined into its
 * kernel, and each builtin becomes inline assembly that holds those names. */
#include "format/signature.h"
#include "ir/builtins.h"
#include "ir/map.h"
#include "ir/metadata.h"
#include "targets/nvptx/nvptx.h"

#include <string.h>

/* The bits of a sampler's constant. */
enum { NORMALISED = 1, ADDRESSING = 14, LINEAR = 32 };

static bool is_image_builtin(LLVMValueRef function)
{
    return LLVMIsDeclaration(function) &&
           (clp_equal(ir_name(function), NVPTX_SURFACE_STORE) ||
            (builtin_is_known(ir_name(function)) && strstr(ir_name(function), "ocl_image")));
}

static void inline_callers(LLVMValueRef function, pointer_map *seen)
{
    ir_values calls = ir_calls_of(function);
    for (size_t i = 0; i < calls.count; i++) {
        LLVMValueRef caller = ir_function_of(calls.items[i]);
        ir_remove_attribute(calls.items[i], "noinline");
        if (map_get(seen, caller, NULL))
            continue;
        map_put(seen, caller, 0);
        ir_remove_attribute(caller, "optnone");
        ir_remove_attribute(caller, "noinline");
        if (!ir_is_kernel(caller))
            ir_add_attribute(caller, "alwaysinline");
        inline_callers(caller, seen);
    }
    ir_values_free(&calls);
}

static void inline_image_users(LLVMModuleRef module)
{
    pointer_map seen = {0};
    FOR_FUNCTIONS (function, module)
        if (is_image_builtin(function))
            inline_callers(function, &seen);
    if (seen.count)
        ir_run_passes(module, "always-inline,function(sroa)");
    map_free(&seen);
}

static void name_constant_sampler(LLVMModuleRef module, unsigned bits, clp_buf *out)
{
    static const char *const modes[] = {"wrap", "clamp_to_edge", "clamp_to_border", "wrap",
                                        "mirror"};
    const char *mode = modes[(bits & ADDRESSING) / 2 % CLP_COUNT(modes)];
    clp_buf line = {0};
    size_t length;
    clp_buf_printf(out, "_sampler_%u", bits);
    clp_buf_printf(&line,
                   ".global .samplerref _sampler_%u = { addr_mode_0 = %s, addr_mode_1 = %s, "
                   "addr_mode_2 = %s, filter_mode = %s%s };\n",
                   bits, mode, mode, mode, bits & LINEAR ? "linear" : "nearest",
                   bits & NORMALISED ? "" : ", force_unnormalized_coords = 1");
    if (!strstr(LLVMGetModuleInlineAsm(module, &length), line.data))
        LLVMAppendModuleInlineAsm(module, line.data, line.size);
    clp_buf_free(&line);
}

/* False when the handle is neither a parameter of the kernel nor a constant sampler. */
static bool name_handle(LLVMValueRef kernel, LLVMValueRef handle, clp_buf *out)
{
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++)
        if (LLVMGetParam(kernel, i) == handle) {
            clp_buf_printf(out, "%s_param_%u", ir_name(kernel), i);
            return true;
        }
    LLVMValueRef maker = ir_callee(handle);
    if (!maker || !clp_equal(ir_name(maker), "__translate_sampler_initializer") ||
        !LLVMIsAConstantInt(LLVMGetOperand(handle, 0)))
        return false;
    name_constant_sampler(LLVMGetGlobalParent(kernel),
                          (unsigned)seam_constant_bits(LLVMGetOperand(handle, 0), 0), out);
    return true;
}

/* Replaces `call` with the assembly. Its vector operands, from `first` on, are passed by lane. */
static void assemble(LLVMValueRef call, unsigned first, clp_buf *text)
{
    LLVMBuilderRef b = ir_before(call);
    LLVMTypeRef result = LLVMTypeOf(call), types[6];
    LLVMValueRef values[6];
    bool is_store = LLVMGetTypeKind(result) == LLVMVoidTypeKind;
    clp_list constraints = {0};
    clp_buf joined = {0};
    for (unsigned i = 0; !is_store && i < ir_lanes(result); i++) {
        clp_list_add(&constraints, ir_int_bits(result) ? "=r" : "=f");
        types[i] = ir_scalar(result);
    }
    LLVMTypeRef given = ir_is_vector(result)
                            ? LLVMStructTypeInContext(LLVMGetTypeContext(result), types, 4, false)
                            : result;
    unsigned count = 0;
    for (unsigned i = first; i < LLVMGetNumArgOperands(call); i++)
        for (unsigned lane = 0; lane < ir_lanes(LLVMTypeOf(LLVMGetOperand(call, i)));
             lane++, count++) {
            types[count] = LLVMTypeOf(values[count] = ir_lane(b, LLVMGetOperand(call, i), lane));
            clp_list_add(&constraints, ir_int_bits(types[count]) ? "r" : "f");
        }
    clp_list_join(&constraints, ",", &joined);
    LLVMTypeRef type = LLVMFunctionType(given, types, count, false);
    LLVMValueRef code = LLVMGetInlineAsm(type, text->data, text->size, joined.data, joined.size,
                                         is_store, false, LLVMInlineAsmDialectATT, false);
    LLVMValueRef made = LLVMBuildCall2(b, type, code, values, count, "");
    if (!is_store)
        seam_mark_pure(made);
    for (unsigned i = 0; ir_is_vector(result) && i < 4; i++)
        values[i] = LLVMBuildExtractValue(b, made, i, "");
    ir_replace(call, ir_is_vector(result) ? ir_gather(b, result, values) : is_store ? NULL : made);
    clp_list_free(&constraints);
    clp_buf_free(&joined);
}

static void lower_read(LLVMValueRef kernel, LLVMValueRef call, const char *image, clp_buf *text)
{
    unsigned last = LLVMGetNumArgOperands(call) - 1;
    if (last > 2 || ir_scalar_bits(LLVMTypeOf(call)) != 32)
        return;
    clp_buf_printf(text, "tex.2d.v4.%s.%s {$0, $1, $2, $3}, [%s, ",
                   ir_int_bits(LLVMTypeOf(call)) ? "s32" : "f32",
                   ir_int_bits(LLVMTypeOf(LLVMGetOperand(call, last))) ? "s32" : "f32", image);
    if (last == 1)
        name_constant_sampler(LLVMGetGlobalParent(kernel), 0, text);
    else if (!name_handle(kernel, LLVMGetOperand(call, 1), text))
        return;
    clp_buf_puts(text, ", {$4, $5}];");
    assemble(call, last, text);
}

/* What this leaves alone is reported as unsupported. */
static void lower_call(LLVMValueRef kernel, LLVMValueRef call)
{
    const char *name = ir_name(ir_callee(call));
    bool is_texture = strstr(name, "ocl_image2d_ro");
    bool is_surface = strstr(name, "ocl_image2d_wo") || clp_equal(name, NVPTX_SURFACE_STORE);
    clp_buf image = {0}, text = {0}, base = {0};
    clp_buf_add(&base, builtin_base_name(name).data, builtin_base_name(name).size);
    const char *query = clp_after(clp_buf_str(&base), "get_image_");
    if ((is_texture || is_surface) && name_handle(kernel, LLVMGetOperand(call, 0), &image)) {
        if (query && clp_has_word("width height channel_order channel_data_type", query)) {
            clp_buf_printf(&text, "%s.%s.b32 $0, [%s];", is_texture ? "txq" : "suq", query,
                           image.data);
            assemble(call, 1, &text);
        } else if (clp_equal(name, NVPTX_SURFACE_STORE)) {
            clp_buf_printf(&text, "sust.p.2d.v4.b32.trap [%s, {$0, $1}], {$2, $3, $4, $5};",
                           image.data);
            assemble(call, 1, &text);
        } else if (clp_starts_with(clp_buf_str(&base), "read_image")) {
            lower_read(kernel, call, image.data, &text);
        }
    }
    clp_buf_free(&image);
    clp_buf_free(&text);
    clp_buf_free(&base);
}

static void mark_parameters(LLVMValueRef kernel)
{
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++) {
        clp_argument argument = {.base_type =
                                     md_text(md_of_function(kernel, "kernel_arg_base_type"), i)};
        const char *access = md_text(md_of_function(kernel, "kernel_arg_access_qual"), i);
        if (clp_equal(argument.base_type, "sampler_t"))
            nvptx_annotate(kernel, "sampler", i);
        else if (clp_argument_is_image(&argument))
            nvptx_annotate(kernel, clp_equal(access, "read_only") ? "rdoimage" : "wroimage", i);
    }
}

void nvptx_lower_images(LLVMModuleRef module)
{
    inline_image_users(module);
    FOR_FUNCTIONS (kernel, module) {
        if (!ir_is_kernel(kernel))
            continue;
        mark_parameters(kernel);
        for (LLVMValueRef at = ir_first(kernel), next; at; at = next) {
            next = ir_next(at);
            if (ir_callee(at) && is_image_builtin(ir_callee(at)))
                lower_call(kernel, at);
        }
    }
    LLVMValueRef maker = LLVMGetNamedFunction(module, "__translate_sampler_initializer");
    if (!maker)
        return;
    seam_mark_pure(maker);
    FOR_FUNCTIONS (function, module)
        ir_sweep(function);
}
