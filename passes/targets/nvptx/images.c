/* Images and samplers. In this driver's PTX they are not values: an instruction names the
 * kernel's parameter, or a sampler of the module. So whatever handles one is inlined into its
 * kernel, and each builtin becomes inline assembly that holds those names. */
#include "base/map.h"
#include "format/signature.h"
#include "ir/builtins.h"
#include "ir/metadata.h"
#include "targets/nvptx/nvptx.h"

#include <string.h>

/* The bits of a sampler's constant. */
enum { NORMALISED = 1, ADDRESSING = 14, LINEAR = 32 };

/* The kinds of image that the driver has, and what PTX calls each in a fetch and in a store. */
static const struct geometry {
    const char *kind, *fetch, *store;
} GEOMETRIES[] = {
    {"image1d", "1d", "1d"}, {"image1d_buffer", "1d", "1d_buffer"}, {"image1d_array", "a1d", "a1d"},
    {"image2d", "2d", "2d"}, {"image2d_array", "a2d", "a2d"},       {"image3d", "3d", "3d"},
};

/* NULL unless a kind follows `prefix` in `text`, and `suffix` follows that. */
static const struct geometry *geometry_in(const char *text, const char *prefix, const char *suffix)
{
    const char *at = strstr(text, prefix), *rest;
    for (size_t i = 0; at && i < CLP_COUNT(GEOMETRIES); i++)
        if ((rest = clp_after(at + strlen(prefix), GEOMETRIES[i].kind)) &&
            clp_starts_with(rest, suffix))
            return &GEOMETRIES[i];
    return NULL;
}

bool nvptx_takes_image(const clp_argument *image)
{
    return geometry_in(image->base_type, "", "_t") && !clp_equal(image->access, "read_write");
}

static bool is_image_builtin(LLVMValueRef function)
{
    return LLVMIsDeclaration(function) && builtin_is_known(ir_name(function)) &&
           strstr(ir_name(function), "ocl_image");
}

static void inline_callers(LLVMValueRef function, clp_map *seen)
{
    ir_values calls = ir_calls_of(function);
    for (size_t i = 0; i < calls.count; i++) {
        LLVMValueRef caller = ir_function_of(calls.items[i]);
        ir_remove_attribute(calls.items[i], "noinline");
        if (clp_map_get(seen, caller, NULL))
            continue;
        clp_map_put(seen, caller, 0);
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
    clp_map seen = {0};
    FOR_FUNCTIONS (function, module)
        if (is_image_builtin(function))
            inline_callers(function, &seen);
    if (seen.count)
        ir_run_passes(module, "always-inline,function(sroa)");
    clp_map_free(&seen);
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
    LLVMTypeRef result = LLVMTypeOf(call), types[8];
    LLVMValueRef values[8];
    bool is_store = LLVMGetTypeKind(result) == LLVMVoidTypeKind;
    clp_list constraints = {0};
    clp_buf joined = {0};
    for (unsigned i = 0; !is_store && i < ir_lanes(result); i++) {
        clp_list_add(&constraints, ir_int_bits(result) ? "=r" : "=f");
        types[i] = ir_scalar(result);
    }
    LLVMTypeRef given = ir_is_vector(result)
                            ? LLVMStructTypeInContext(LLVMGetTypeContext(result), types, 4, false)
                        : is_store ? result
                                   : ir_int_like(result, 32);
    unsigned count = 0;
    for (unsigned i = first; i < LLVMGetNumArgOperands(call); i++)
        for (unsigned lane = 0; lane < ir_lanes(LLVMTypeOf(LLVMGetOperand(call, i)));
             lane++, count++) {
            types[count] = LLVMTypeOf(values[count] = ir_lane(b, LLVMGetOperand(call, i), lane));
            clp_list_add(&constraints, ir_int_bits(types[count]) ? "r" : "f");
        }
    clp_list_join(&constraints, ",", &joined);
    LLVMTypeRef type = LLVMFunctionType(given, types, count, false);
    LLVMValueRef code = ir_inline_assembly(type, clp_buf_str(text), clp_buf_str(&joined), is_store);
    LLVMValueRef made = LLVMBuildCall2(b, type, code, values, count, "");
    if (!is_store)
        seam_mark_pure(made);
    for (unsigned i = 0; ir_is_vector(result) && i < 4; i++)
        values[i] = LLVMBuildExtractValue(b, made, i, "");
    ir_replace(call, ir_is_vector(result) ? ir_gather(b, result, values)
                     : is_store           ? NULL
                                          : LLVMBuildZExt(b, made, result, ""));
    clp_list_free(&constraints);
    clp_buf_free(&joined);
}

/* Appends "{$4, $5}" and the like, for the lanes of the arguments from `first` on. */
static void put_coordinates(LLVMValueRef call, unsigned first, clp_buf *text)
{
    unsigned number = 4; /* the texel has the first four */
    for (unsigned i = first; i < LLVMGetNumArgOperands(call); i++)
        for (unsigned lane = 0; lane < ir_lanes(LLVMTypeOf(LLVMGetOperand(call, i)));
             lane++, number++)
            clp_buf_printf(text, "%s$%u", number == 4 ? "{" : ", ", number);
    clp_buf_putc(text, '}');
}

static const char *number_type(LLVMValueRef value)
{
    return ir_int_bits(LLVMTypeOf(value)) ? "s32" : "f32";
}

/* device/images.cl has left the forms that are one instruction: (image, sampler, coordinates) with
 * perhaps a layer before them, and (image, texel, coordinates). */
static bool is_instruction(LLVMValueRef call, bool is_array)
{
    return LLVMGetNumArgOperands(call) == 3U + is_array &&
           !ir_is_vector(LLVMTypeOf(LLVMGetOperand(call, 1)));
}

static void lower_read(LLVMValueRef kernel, LLVMValueRef call, const char *geometry,
                       const char *image, clp_buf *text)
{
    if (!is_instruction(call, *geometry == 'a'))
        return;
    clp_buf_printf(text, "tex.%s.v4.%s.%s {$0, $1, $2, $3}, [%s, ", geometry, number_type(call),
                   number_type(LLVMGetOperand(call, LLVMGetNumArgOperands(call) - 1)), image);
    if (!name_handle(kernel, LLVMGetOperand(call, 1), text))
        return;
    clp_buf_puts(text, ", ");
    put_coordinates(call, 2, text);
    clp_buf_puts(text, "];");
    assemble(call, 2, text);
}

static void lower_write(LLVMValueRef call, const char *geometry, const char *image, clp_buf *text)
{
    if (LLVMGetNumArgOperands(call) != 3)
        return;
    clp_buf_printf(text, "sust.p.%s.v4.b32.trap [%s, ", geometry, image);
    put_coordinates(call, 2, text);
    clp_buf_puts(text, "], {$0, $1, $2, $3};");
    assemble(call, 1, text);
}

/* What this leaves alone is reported as unsupported. */
static void lower_call(LLVMValueRef kernel, LLVMValueRef call)
{
    const char *name = ir_name(ir_callee(call));
    const struct geometry *texture = geometry_in(name, "ocl_", "_ro");
    const struct geometry *surface = geometry_in(name, "ocl_", "_wo");
    clp_buf image = {0}, text = {0}, base = {0};
    clp_buf_add(&base, builtin_base_name(name).data, builtin_base_name(name).size);
    const char *query = clp_after(clp_buf_str(&base), "get_image_");
    if ((texture || surface) && name_handle(kernel, LLVMGetOperand(call, 0), &image)) {
        if (query &&
            clp_has_word("width height depth array_size channel_order channel_data_type", query)) {
            clp_buf_printf(&text, "%s.%s.b32 $0, [%s];", texture ? "txq" : "suq", query,
                           image.data);
            assemble(call, 1, &text);
        } else if (surface && clp_equal(base.data, "write_imageui")) {
            lower_write(call, surface->store, image.data, &text);
        } else if (texture && clp_has_word("read_imagef read_imagei read_imageui", base.data)) {
            lower_read(kernel, call, texture->fetch, image.data, &text);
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
