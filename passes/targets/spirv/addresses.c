/* Repairs the addresses in initialisers, such as `&table[3]`, where pointers are opaque. Translator
 * 19 and LLVM 22's back end take an offset in bytes for an index, and the back end mixes types in
 * an array of addresses that have no offset.
 *
 * So before the writer, each address becomes `variable + MARK + offset`, in bytes. Afterwards that
 * large number shows which instructions to write anew, with the true offset. */
#include "spirv/words.h"
#include "targets/spirv/spirv.h"

#include <stdlib.h>

/* An offset within SPREAD of MARK is a marked one. No variable is that large. */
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
    if (LLVMIsAConstantStruct(value))
        value = LLVMConstNamedStruct(type, parts.items, (unsigned)parts.count);
    else
        value = LLVMConstArray(LLVMGetElementType(type), parts.items, (unsigned)parts.count);
    ir_values_free(&parts);
    return value;
}

/* Translator 19 aborts on an array of null pointers, so such a variable becomes an array of zero
 * bytes. */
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
        bool has_typed_pointers = seam_pointee(LLVMTypeOf(global)) != NULL;
        if (!start || has_typed_pointers || !ir_holds_pointer(LLVMTypeOf(start)) ||
            clp_starts_with(ir_name(global), "llvm."))
            continue;
        if (LLVMIsNull(start))
            replace_with_zeros(layout, global);
        else
            LLVMSetInitializer(global, mark_constant(layout, start));
    }
}

typedef struct {
    clp_spirv_op *definitions; /* of pointer types and of marked offsets, by id */
    uint32_t bound;            /* the next free id */
    uint32_t byte_type;
    clp_buf out;
} restorer;

/* The words of an OpSpecConstantOp that steps from a pointer. Its last word is the offset. */
enum { STEP_TYPE = 1, STEP_RESULT, STEP_OPCODE, STEP_BASE };
/* The words of an OpConstant. */
enum { CONSTANT_TYPE = 1, CONSTANT_RESULT, CONSTANT_LOW_WORD };

/* Writes the step `op` as a cast to bytes, a step of the true offset, and a cast back. `mark` is
 * the constant that holds the marked offset. */
static void put_address(restorer *r, clp_spirv_op op, clp_spirv_op mark)
{
    uint32_t type = clp_spirv_word(op, STEP_TYPE);
    uint32_t space = clp_spirv_word(r->definitions[type], 2);
    uint32_t bytes_type = r->bound++;
    uint32_t base = r->bound++;
    uint32_t step = r->bound++;
    uint32_t moved = r->bound++;
    uint32_t offset = clp_spirv_word(mark, CONSTANT_LOW_WORD) - MARK;
    bool is_negative = offset > SPREAD;
    uint32_t high_word = is_negative ? UINT32_MAX : 0; /* written only if the mark has 64 bits */
    words_write(&r->out, SpvOpTypePointer, 3, (uint32_t[]){bytes_type, space, r->byte_type});
    words_write(&r->out, SpvOpConstant, mark.count - 1,
                (uint32_t[]){clp_spirv_word(mark, CONSTANT_TYPE), step, offset, high_word});
    words_write(&r->out, SpvOpSpecConstantOp, 4,
                (uint32_t[]){bytes_type, base, SpvOpBitcast, clp_spirv_word(op, STEP_BASE)});
    words_write(&r->out, SpvOpSpecConstantOp, 5,
                (uint32_t[]){bytes_type, moved, SpvOpPtrAccessChain, base, step});
    words_write(&r->out, SpvOpSpecConstantOp, 4,
                (uint32_t[]){type, clp_spirv_word(op, STEP_RESULT), SpvOpBitcast, moved});
}

static bool is_mark(clp_spirv_op op)
{
    uint32_t value = clp_spirv_word(op, CONSTANT_LOW_WORD);
    return op.opcode == SpvOpConstant && value >= MARK - SPREAD && value <= MARK + SPREAD;
}

static void learn(restorer *r, clp_spirv_op op)
{
    if (op.opcode == SpvOpTypeInt && clp_spirv_word(op, 2) == 8)
        r->byte_type = clp_spirv_word(op, 1);
    else if (op.opcode == SpvOpTypePointer)
        r->definitions[clp_spirv_word(op, 1)] = op;
    else if (is_mark(op))
        r->definitions[clp_spirv_word(op, CONSTANT_RESULT)] = op;
}

static bool is_constant_step(clp_spirv_op op)
{
    uint32_t kind = clp_spirv_word(op, STEP_OPCODE);
    return op.opcode == SpvOpSpecConstantOp &&
           (kind == SpvOpPtrAccessChain || kind == SpvOpInBoundsPtrAccessChain);
}

void spirv_restore_addresses(clp_buf *words)
{
    clp_span module = clp_buf_span(words);
    restorer r = {.definitions = clp_zalloc(words_bound(module), sizeof(clp_spirv_op)),
                  .bound = words_bound(module),
                  .out = words_begin(module)};
    FOR_WORDS (op, module) {
        learn(&r, op);
        uint32_t last = clp_spirv_word(op, op.count - 1);
        if (is_constant_step(op) && is_mark(r.definitions[last]))
            put_address(&r, op, r.definitions[last]);
        else
            words_copy(&r.out, op);
    }
    words_set_bound(&r.out, r.bound);
    words_finish(words, &r.out);
    free(r.definitions);
}
