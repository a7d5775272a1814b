/* 2D images and samplers. In this driver's PTX they are not values: an instruction names the
 * kernel's parameter, or a sampler of the module. So whatever handles one is inlined into its
 * kernel, and each builtin becomes inline assembly that holds those names. */
#include "ir/builtins.h"
#include "ir/metadata.h"
#include "legalise/legalise.h"
#include "targets/nvptx/nvptx.h"

#include <string.h>

/* The bits of a sampler's constant. */
enum { NORMALISED = 1, ADDRESSING = 14, LINEAR = 32 };

static bool inline_handle_users(LLVMModuleRef module)
{
    bool has_handles = false;
    FOR_FUNCTIONS (function, module)
        for (LLVMValueRef param = LLVMGetFirstParam(function); param;
             param = LLVMGetNextParam(param))
            if (ir_is_handle(LLVMTypeOf(param)) && !LLVMIsDeclaration(function)) {
                ir_remove_attribute(function, "optnone");
                ir_remove_attribute(function, "noinline");
                ir_add_attribute(function, "alwaysinline");
                has_handles = true;
            }
    if (has_handles)
        ir_run_passes(module, "always-inline,function(sroa)");
    return has_handles;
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
    const char *name = ir_name(ir_callee(call)),
               *kind = seam_handle_name(LLVMTypeOf(LLVMGetOperand(call, 0)));
    bool is_texture = clp_starts_with(kind, "image2d_ro");
    clp_buf image = {0}, text = {0}, base = {0};
    clp_buf_add(&base, builtin_base_name(name).data, builtin_base_name(name).size);
    const char *query = clp_after(clp_buf_str(&base), "get_image_");
    if ((is_texture || clp_starts_with(kind, "image2d_wo")) &&
        name_handle(kernel, LLVMGetOperand(call, 0), &image)) {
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
        const char *kind = seam_handle_name(LLVMTypeOf(LLVMGetParam(kernel, i)));
        if (clp_starts_with(kind, "sampler"))
            nvptx_annotate(kernel, "sampler", i);
        else if (clp_starts_with(kind, "image"))
            nvptx_annotate(kernel, strstr(kind, "_ro") ? "rdoimage" : "wroimage", i);
    }
}

bool nvptx_lower_images(LLVMModuleRef module, clp_buf *error)
{
    if (!inline_handle_users(module))
        return true;
    FOR_FUNCTIONS (kernel, module) {
        if (!ir_is_kernel(kernel))
            continue;
        if (!legalise_images(kernel, error))
            return false;
        mark_parameters(kernel);
        for (LLVMValueRef at = ir_first(kernel), next; at; at = next) {
            next = ir_next(at);
            if (ir_callee(at) && LLVMGetNumArgOperands(at))
                lower_call(kernel, at);
        }
    }
    LLVMValueRef maker = LLVMGetNamedFunction(module, "__translate_sampler_initializer");
    if (maker)
        seam_mark_pure(maker);
    FOR_FUNCTIONS (function, module)
        ir_sweep(function);
    return true;
}
