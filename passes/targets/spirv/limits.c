/* Keeps a module within SPIR-V's limits. Those that only the finished module shows, such as the
 * depth of structs and the number of variables, are left to the validator. */
#include "targets/spirv/limits.h"

#include "base/map.h"
#include "ir/metadata.h"

#include <string.h>

/* A long switch falls through to others, and a block with many predecessors gets them in groups. */
static void split_branches(LLVMValueRef function)
{
    bool has_changed = false;
    FOR_BLOCKS (block, function) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        for (; LLVMGetNumSuccessors(branch) > SPIRV_MOST_CASES + 1; has_changed = true)
            seam_move_cases(branch, SPIRV_MOST_CASES);
    }
    FOR_BLOCKS (block, function)
        for (LLVMValueRef phi; (phi = LLVMIsAPHINode(LLVMGetFirstInstruction(block))) &&
                               LLVMCountIncoming(phi) > SPIRV_MOST_PREDECESSORS;
             has_changed = true)
            seam_group_predecessors(block, SPIRV_MOST_PREDECESSORS);
    if (has_changed)
        seam_order_blocks(function);
}

static bool fit_parameters(LLVMValueRef function, clp_buf *reason)
{
    if (LLVMCountParams(function) <= SPIRV_MOST_PARAMETERS ||
        (!ir_is_kernel(function) && ir_inline_everywhere(function)))
        return true;
    return clp_fail(reason, "'%.200s' has %u arguments, and SPIR-V allows %d; pass a struct",
                    ir_name(function), LLVMCountParams(function), SPIRV_MOST_PARAMETERS);
}

static bool is_too_long(const char *text)
{
    return strlen(text) > SPIRV_MOST_CHARACTERS;
}

static bool fail_on_text(const char *text, clp_buf *reason)
{
    return clp_fail(reason, "the name '%.40s...' passes SPIR-V's limit of %d characters", text,
                    SPIRV_MOST_CHARACTERS);
}

/* A name that nothing outside the module reads can go. */
static bool fit_name(LLVMValueRef value, clp_buf *reason)
{
    if (!is_too_long(ir_name(value)))
        return true;
    if (LLVMIsAGlobalValue(value) && !ir_is_internal(value))
        return fail_on_text(ir_name(value), reason);
    ir_set_name(value, "shortened");
    return true;
}

static bool fit_names(LLVMValueRef function, clp_buf *reason)
{
    static const char *const lists[] = {"kernel_arg_name", "kernel_arg_type"};
    for (size_t i = 0; i < CLP_COUNT(lists); i++) {
        LLVMValueRef texts = md_of_function(function, lists[i]);
        for (unsigned k = 0; k < md_count(texts); k++)
            if (is_too_long(md_text(texts, k)))
                return fail_on_text(md_text(texts, k), reason);
    }
    for (LLVMValueRef param = LLVMGetFirstParam(function); param; param = LLVMGetNextParam(param))
        fit_name(param, reason);
    FOR_BLOCKS (block, function)
        fit_name(LLVMBasicBlockAsValue(block), reason);
    FOR_BODY (at, function)
        fit_name(at, reason);
    return fit_name(function, reason);
}

static bool fit_type(LLVMTypeRef type, clp_map *seen, clp_buf *reason)
{
    LLVMTypeKind kind = type ? LLVMGetTypeKind(type) : LLVMVoidTypeKind;
    if (kind == LLVMArrayTypeKind || kind == LLVMPointerTypeKind)
        return fit_type(seam_pointee(type), seen, reason);
    if (kind != LLVMStructTypeKind || clp_map_get(seen, type, NULL))
        return true;
    clp_map_put(seen, type, 0);
    if (LLVMGetStructName(type) && is_too_long(LLVMGetStructName(type)))
        seam_set_struct_name(type, "shortened");
    unsigned count = LLVMCountStructElementTypes(type);
    if (count > SPIRV_MOST_MEMBERS)
        return clp_fail(reason, "a struct has %u members, and SPIR-V allows %d; use arrays", count,
                        SPIRV_MOST_MEMBERS);
    for (unsigned i = 0; i < count; i++)
        if (!fit_type(LLVMStructGetTypeAtIndex(type, i), seen, reason))
            return false;
    return true;
}

/* The type of memory that an instruction names, or else the type of its result. */
static LLVMTypeRef type_named_by(LLVMValueRef at)
{
    return LLVMIsAAllocaInst(at)          ? LLVMGetAllocatedType(at)
           : LLVMIsAGetElementPtrInst(at) ? LLVMGetGEPSourceElementType(at)
                                          : LLVMTypeOf(at);
}

static bool fit_types(LLVMModuleRef module, clp_buf *reason)
{
    clp_map seen = {0};
    bool ok = true;
    FOR_GLOBALS (global, module)
        ok = ok && fit_type(LLVMGlobalGetValueType(global), &seen, reason);
    FOR_FUNCTIONS (function, module) {
        for (LLVMValueRef p = LLVMGetFirstParam(function); p; p = LLVMGetNextParam(p))
            ok = ok && fit_type(LLVMTypeOf(p), &seen, reason);
        FOR_BODY (at, function)
            ok = ok && fit_type(type_named_by(at), &seen, reason);
    }
    clp_map_free(&seen);
    return ok;
}

bool spirv_fit_limits(LLVMModuleRef module, clp_buf *reason)
{
    for (LLVMValueRef function = LLVMGetFirstFunction(module), next; function; function = next) {
        next = LLVMGetNextFunction(function);
        if (!fit_parameters(function, reason))
            return false;
    }
    FOR_FUNCTIONS (function, module) {
        split_branches(function);
        if (!fit_names(function, reason))
            return false;
    }
    FOR_GLOBALS (global, module)
        if (!fit_name(global, reason))
            return false;
    spirv_split_tables(module);
    return fit_types(module, reason);
}
