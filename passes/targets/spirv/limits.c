/* Keeps a module within SPIR-V's limits. Those that only the finished module shows, such as the
 * depth of structs and the number of variables, are left to the validator. */
#include "targets/spirv/limits.h"

#include "base/map.h"
#include "ir/metadata.h"

#include <string.h>

static bool has_too_many_predecessors(LLVMBasicBlockRef block)
{
    LLVMValueRef first = LLVMGetFirstInstruction(block);
    return LLVMIsAPHINode(first) && LLVMCountIncoming(first) > SPIRV_MOST_PREDECESSORS;
}

/* A switch with too many cases hands some to another switch, which becomes its default. A block
 * whose phis are too long gets its predecessors in groups. */
static void split_branches(LLVMValueRef function)
{
    bool has_changed = false;
    FOR_BLOCKS (block, function) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        while (LLVMGetNumSuccessors(branch) > SPIRV_MOST_CASES + 1) { /* the 1 is the default */
            seam_move_cases(branch, SPIRV_MOST_CASES);
            has_changed = true;
        }
    }
    FOR_BLOCKS (block, function) {
        while (has_too_many_predecessors(block)) {
            seam_group_predecessors(block, SPIRV_MOST_PREDECESSORS);
            has_changed = true;
        }
    }
    if (has_changed)
        seam_order_blocks(function);
}

/* A helper with too many parameters is inlined and deleted, where that can be done. */
static bool fit_parameters(LLVMValueRef function, clp_buf *reason)
{
    if (LLVMCountParams(function) <= SPIRV_MOST_PARAMETERS)
        return true;
    if (!ir_is_kernel(function) && ir_inline_everywhere(function))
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

/* A long name is replaced if nothing outside the module reads it. So only a function or a variable
 * that is visible from outside can fail. */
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

/* Checks the structs in `type`, which is NULL for what an opaque pointer points to. `seen` has the
 * structs that were checked before. */
static bool fit_type(LLVMTypeRef type, clp_map *seen, clp_buf *reason)
{
    if (!type)
        return true;
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (kind == LLVMArrayTypeKind || kind == LLVMPointerTypeKind)
        return fit_type(seam_pointee(type), seen, reason); /* which gives an array's element too */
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
    if (LLVMIsAAllocaInst(at))
        return LLVMGetAllocatedType(at);
    if (LLVMIsAGetElementPtrInst(at))
        return LLVMGetGEPSourceElementType(at);
    return LLVMTypeOf(at);
}

static bool fit_types(LLVMModuleRef module, clp_map *seen, clp_buf *reason)
{
    FOR_GLOBALS (global, module)
        if (!fit_type(LLVMGlobalGetValueType(global), seen, reason))
            return false;
    FOR_FUNCTIONS (function, module) {
        for (LLVMValueRef param = LLVMGetFirstParam(function); param;
             param = LLVMGetNextParam(param))
            if (!fit_type(LLVMTypeOf(param), seen, reason))
                return false;
        FOR_BODY (at, function)
            if (!fit_type(type_named_by(at), seen, reason))
                return false;
    }
    return true;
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
    clp_map seen = {0};
    bool ok = fit_types(module, &seen, reason);
    clp_map_free(&seen);
    return ok;
}
