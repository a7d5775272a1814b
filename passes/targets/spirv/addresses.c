/* Addresses in initialisers, where pointers are opaque. Translator 19 and LLVM 22's back end take
 * an offset in bytes for an index, and the back end mixes types in an array of addresses with no
 * offset. So each address gets a large offset, which marks it, and is written anew in what comes
 * out. */
#include "spirv/words.h"
#include "targets/spirv/spirv.h"

#include <stdlib.h>

/* An offset within SPREAD of MARK is one of ours. No variable is that large. */
enum { MARK = 0x60000000, SPREAD = 0x1fffffff };

static LLVMValueRef mark_address(LLVMTargetDataRef layout, LLVMValueRef address)
{
    long long offset;
    LLVMValueRef base = seam_constant_base(layout, address, &offset);
    if (!LLVMIsAGlobalVariable(base))
        return address;
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(address));
    LLVMValueRef index = ir_int(LLVMIntPtrTypeInContext(context, layout), MARK + offset);
    return LLVMConstPointerCast(LLVMConstGEP2(LLVMInt8TypeInContext(context), base, &index, 1),
                                LLVMTypeOf(address));
}

static LLVMValueRef mark_constant(LLVMTargetDataRef layout, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    if (ir_is_pointer(type))
        return mark_address(layout, value);
    if (!LLVMIsAConstantStruct(value) && !LLVMIsAConstantArray(value))
        return value;
    ir_values parts = {0};
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(value); i++)
        ir_push(&parts, mark_constant(layout, LLVMGetOperand(value, i)));
    value = LLVMIsAConstantStruct(value)
                ? LLVMConstNamedStruct(type, parts.items, (unsigned)parts.count)
                : LLVMConstArray(LLVMGetElementType(type), parts.items, (unsigned)parts.count);
    ir_values_free(&parts);
    return value;
}

/* Translator 19 aborts on an array of null pointers, so such a variable becomes one of zeros. */
static void replace_with_zeros(LLVMTargetDataRef layout, LLVMValueRef old)
{
    LLVMModuleRef module = LLVMGetGlobalParent(old);
    unsigned size = (unsigned)LLVMABISizeOfType(layout, LLVMGlobalGetValueType(old));
    LLVMTypeRef type = LLVMArrayType(LLVMInt8TypeInContext(LLVMGetModuleContext(module)), size);
    ir_retype_variable(old, LLVMConstNull(type));
}

void spirv_mark_addresses(LLVMModuleRef module)
{
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(module);
    for (LLVMValueRef global = LLVMGetFirstGlobal(module), next; global; global = next) {
        next = LLVMGetNextGlobal(global);
        LLVMValueRef start = LLVMGetInitializer(global);
        if (!start || seam_pointee(LLVMTypeOf(global)) || !ir_holds_pointer(LLVMTypeOf(start)) ||
            clp_starts_with(ir_name(global), "llvm."))
            continue;
        if (LLVMIsNull(start))
            replace_with_zeros(layout, global);
        else
            LLVMSetInitializer(global, mark_constant(layout, start));
    }
}

typedef struct {
    clp_spirv_op *definitions; /* of pointer types and of marks, by id */
    uint32_t bound, byte_type;
    clp_buf out;
} restorer;

/* Writes `op` as a cast to bytes, a step of the real offset, and a cast back. */
static void put_address(restorer *r, clp_spirv_op op, clp_spirv_op mark)
{
    uint32_t type = clp_spirv_word(op, 1), space = clp_spirv_word(r->definitions[type], 2);
    uint32_t bytes = r->bound++, base = r->bound++, step = r->bound++, moved = r->bound++;
    uint32_t offset = clp_spirv_word(mark, 3) - MARK;
    words_write(&r->out, SpvOpTypePointer, 3, (uint32_t[]){bytes, space, r->byte_type});
    words_write(&r->out, SpvOpConstant, mark.count - 1,
                (uint32_t[]){clp_spirv_word(mark, 1), step, offset, offset > SPREAD ? ~0U : 0});
    words_write(&r->out, SpvOpSpecConstantOp, 4,
                (uint32_t[]){bytes, base, SpvOpBitcast, clp_spirv_word(op, 4)});
    words_write(&r->out, SpvOpSpecConstantOp, 5,
                (uint32_t[]){bytes, moved, SpvOpPtrAccessChain, base, step});
    words_write(&r->out, SpvOpSpecConstantOp, 4,
                (uint32_t[]){type, clp_spirv_word(op, 2), SpvOpBitcast, moved});
}

static void learn(restorer *r, clp_spirv_op op)
{
    uint32_t value = clp_spirv_word(op, 3);
    if (op.opcode == SpvOpTypeInt && clp_spirv_word(op, 2) == 8)
        r->byte_type = clp_spirv_word(op, 1);
    else if (op.opcode == SpvOpTypePointer)
        r->definitions[clp_spirv_word(op, 1)] = op;
    else if (op.opcode == SpvOpConstant && value >= MARK - SPREAD && value <= MARK + SPREAD)
        r->definitions[clp_spirv_word(op, 2)] = op;
}

void spirv_restore_addresses(clp_buf *words)
{
    clp_span module = clp_buf_span(words);
    restorer r = {clp_zalloc(words_bound(module), sizeof(clp_spirv_op)), words_bound(module), 0,
                  words_begin(module)};
    FOR_WORDS (op, module) {
        learn(&r, op);
        uint32_t kind = op.opcode == SpvOpSpecConstantOp ? clp_spirv_word(op, 3) : SpvOpNop;
        uint32_t last = clp_spirv_word(op, op.count - 1);
        if ((kind == SpvOpPtrAccessChain || kind == SpvOpInBoundsPtrAccessChain) &&
            r.definitions[last].opcode == SpvOpConstant)
            put_address(&r, op, r.definitions[last]);
        else
            words_copy(&r.out, op);
    }
    words_set_bound(&r.out, r.bound);
    words_finish(words, &r.out);
    free(r.definitions);
}
