/* Constants. All of them go into one block of the module, each after those that it is made of, and
 * take their numbers in that order. So a constant's operands are asked for before its own record is
 * started. */
#include "targets/bitcode/writer.h"

#include <stdio.h>
#include <stdlib.h>

enum { WORD_BITS = 64 };

/* In the order of the file's numbers. The last is the one thing here that LLVM 3.2 lacks. SPIR 2.0
 * has it for generic pointers, and no older cast can stand in, since it may change the bits. */
static const LLVMOpcode CASTS[] = {
    LLVMTrunc,   LLVMZExt,  LLVMSExt,     LLVMFPToUI,   LLVMFPToSI,  LLVMUIToFP,        LLVMSIToFP,
    LLVMFPTrunc, LLVMFPExt, LLVMPtrToInt, LLVMIntToPtr, LLVMBitCast, LLVMAddrSpaceCast,
};

/* In the order of the file's numbers. An operation on reals shares that of the one on integers. */
static const LLVMOpcode OPERATIONS[][2] = {
    {LLVMAdd, LLVMFAdd},  {LLVMSub, LLVMFSub},  {LLVMMul, LLVMFMul},  {LLVMUDiv, LLVMUDiv},
    {LLVMSDiv, LLVMFDiv}, {LLVMURem, LLVMURem}, {LLVMSRem, LLVMFRem}, {LLVMShl, LLVMShl},
    {LLVMLShr, LLVMLShr}, {LLVMAShr, LLVMAShr}, {LLVMAnd, LLVMAnd},   {LLVMOr, LLVMOr},
    {LLVMXor, LLVMXor},
};

int bc_cast_code(LLVMOpcode opcode)
{
    for (size_t code = 0; code < CLP_COUNT(CASTS); code++)
        if (CASTS[code] == opcode)
            return (int)code;
    return BC_NO_CODE;
}

int bc_operation_code(LLVMOpcode opcode)
{
    for (size_t code = 0; code < CLP_COUNT(OPERATIONS); code++)
        if (OPERATIONS[code][0] == opcode || OPERATIONS[code][1] == opcode)
            return (int)code;
    return BC_NO_CODE;
}

bc_type bc_cast_target(bc_writer *w, LLVMValueRef cast, LLVMOpcode opcode, bc_type from)
{
    bc_type type = bc_declared_type(w, LLVMTypeOf(cast));
    if (opcode == LLVMAddrSpaceCast && bc_is_pointer(w, from))
        return bc_repoint(w, type, bc_part(w, from, 0));
    return type;
}

bc_type bc_gep_target(bc_writer *w, LLVMValueRef gep)
{
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    for (unsigned i = IR_GEP_INNER_INDEXES; i < ir_operand_count(gep); i++) {
        if (LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            unsigned member = (unsigned)seam_constant_bits(LLVMGetOperand(gep, i), 0);
            type = LLVMStructGetTypeAtIndex(type, member);
        } else {
            type = LLVMGetElementType(type);
        }
    }
    return bc_type_of(w, type);
}

void bc_push(bc_values *list, bc_value value)
{
    clp_reserve(&list->items, &list->capacity, list->count + 1, sizeof value);
    list->items[list->count++] = value;
}

static bc_value add_value(bc_writer *w, bc_type type)
{
    bc_value value = {.number = w->values.all.count, .type = type};
    bc_push(&w->values.all, value);
    return value;
}

bc_value bc_add_global(bc_writer *w, LLVMValueRef global, bc_type type)
{
    CLP_ASSERT(w->values.records.count == 0); /* they come before all constants */
    bc_value value = add_value(w, type);
    clp_map_put(&w->values.of_llvm, global, value.number);
    return value;
}

/* Starts a constant's record. It has the type of the one before, unless a record sets another. */
static bc_value start_constant(bc_writer *w, unsigned code, bc_type type)
{
    bc_records *records = &w->values.records;
    const bc_values *all = &w->values.all;
    if (!records->count || all->items[all->count - 1].type != type) {
        bc_start(records, BC_SET_TYPE);
        bc_put(records, type);
    }
    bc_start(records, code);
    return add_value(w, type);
}

static bc_value refuse_constant(bc_writer *w, LLVMValueRef constant, bc_type type)
{
    char *text = LLVMPrintValueToString(constant);
    bc_refuse(w, "the constant '%s'", text);
    LLVMDisposeMessage(text);
    return start_constant(w, BC_UNDEFINED, type);
}

/* The bits of an integer or a real that fits a word. */
static uint64_t bits_of(LLVMValueRef number)
{
    LLVMTypeRef type = LLVMTypeOf(number);
    return seam_constant_bits(LLVMConstBitCast(number, ir_int_like(type, ir_scalar_bits(type))), 0);
}

static bc_value write_integer(bc_writer *w, LLVMValueRef integer, bc_type type)
{
    unsigned bits = ir_int_bits(LLVMTypeOf(integer));
    bc_value value = start_constant(w, bits > WORD_BITS ? BC_WIDE_INTEGER : BC_INTEGER, type);
    if (bits <= WORD_BITS) {
        bc_put(&w->values.records, bc_signed(LLVMConstIntGetSExtValue(integer)));
        return value;
    }
    for (unsigned first = 0; first < bits; first += WORD_BITS)
        bc_put(&w->values.records, bc_signed((int64_t)seam_constant_bits(integer, first)));
    return value;
}

/* Whether one record can hold the bits of all the elements. LLVM 3.2 cannot do that for halves. */
static bool is_plain_data(LLVMValueRef constant)
{
    if (!LLVMIsAConstantDataSequential(constant))
        return false;
    return LLVMGetTypeKind(LLVMGetElementType(LLVMTypeOf(constant))) != LLVMHalfTypeKind;
}

static bc_value write_data(bc_writer *w, LLVMValueRef constant, bc_type type)
{
    bool is_string = LLVMIsConstantString(constant);
    bc_value value = start_constant(w, is_string ? BC_STRING : BC_DATA, type);
    if (is_string) {
        clp_span text = {0};
        text.data = LLVMGetAsString(constant, &text.size);
        bc_put_text(&w->values.records, text);
        return value;
    }
    for (unsigned i = 0; i < bc_part_count(w, type); i++)
        bc_put(&w->values.records, bits_of(LLVMGetAggregateElement(constant, i)));
    return value;
}

static bc_value write_aggregate(bc_writer *w, LLVMValueRef constant, bc_type type)
{
    bc_values parts = {0};
    for (unsigned i = 0; i < bc_part_count(w, type); i++) {
        LLVMValueRef part = LLVMGetAggregateElement(constant, i);
        bc_push(&parts, bc_constant_as(w, part, bc_part(w, type, i)));
    }
    bc_value value = start_constant(w, BC_AGGREGATE, type);
    for (size_t i = 0; i < parts.count; i++)
        bc_put(&w->values.records, parts.items[i].number);
    free(parts.items);
    return value;
}

static bc_value write_cast(bc_writer *w, LLVMOpcode opcode, bc_value from, bc_type type)
{
    bc_value value = start_constant(w, BC_CONSTANT_CAST, type);
    bc_put(&w->values.records, (uint64_t)bc_cast_code(opcode));
    bc_put(&w->values.records, from.type);
    bc_put(&w->values.records, from.number);
    return value;
}

static bc_value write_gep(bc_writer *w, LLVMValueRef gep, bc_type type)
{
    if (!bc_is_pointer(w, type))
        return refuse_constant(w, gep, type);
    bc_type start = bc_repoint(w, type, bc_type_of(w, LLVMGetGEPSourceElementType(gep)));
    bc_values operands = {0};
    bc_push(&operands, bc_constant_as(w, LLVMGetOperand(gep, IR_GEP_POINTER), start));
    for (unsigned i = IR_GEP_FIRST_INDEX; i < ir_operand_count(gep); i++)
        bc_push(&operands, bc_constant(w, LLVMGetOperand(gep, i)));
    unsigned code = LLVMIsInBounds(gep) ? BC_CONSTANT_INBOUNDS_GEP : BC_CONSTANT_GEP;
    bc_value value = start_constant(w, code, bc_repoint(w, type, bc_gep_target(w, gep)));
    for (size_t i = 0; i < operands.count; i++) {
        bc_put(&w->values.records, operands.items[i].type);
        bc_put(&w->values.records, operands.items[i].number);
    }
    free(operands.items);
    return value;
}

static bc_value write_expression(bc_writer *w, LLVMValueRef expression, bc_type type)
{
    LLVMOpcode opcode = LLVMGetConstOpcode(expression);
    if (opcode == LLVMGetElementPtr)
        return write_gep(w, expression, type);
    bc_value first = bc_constant(w, LLVMGetOperand(expression, 0));
    if (opcode == LLVMBitCast && bc_is_pointer(w, type))
        return first; /* each use casts it as it needs */
    if (bc_cast_code(opcode) != BC_NO_CODE)
        return write_cast(w, opcode, first, bc_cast_target(w, expression, opcode, first.type));
    if (bc_operation_code(opcode) == BC_NO_CODE)
        return refuse_constant(w, expression, type);
    bc_value second = bc_constant(w, LLVMGetOperand(expression, 1));
    bc_value value = start_constant(w, BC_CONSTANT_OPERATION, type);
    bc_put(&w->values.records, (uint64_t)bc_operation_code(opcode));
    bc_put(&w->values.records, first.number);
    bc_put(&w->values.records, second.number);
    return value;
}

/* Clang 22 makes the null pointer of a named address space by a cast from the generic one. */
static bool is_null(LLVMValueRef constant)
{
    if (ir_is_expression(constant, LLVMAddrSpaceCast))
        return is_null(LLVMGetOperand(constant, 0));
    return LLVMIsNull(constant);
}

/* The cast keeps as many of the bits as an address has. */
static bc_value write_all_ones(bc_writer *w, bc_type pointer)
{
    LLVMTypeRef word = LLVMInt64TypeInContext(LLVMGetModuleContext(w->module));
    return write_cast(w, LLVMIntToPtr, bc_constant(w, LLVMConstAllOnes(word)), pointer);
}

/* The result has `type`, unless it is a pointer that comes with a type of its own. */
static bc_value write_constant(bc_writer *w, LLVMValueRef constant, bc_type type)
{
    if (LLVMIsUndef(constant) || w->refusal.size) /* poison counts as undefined */
        return start_constant(w, BC_UNDEFINED, type);
    if (is_null(constant) && handle_null_is_all_ones(LLVMTypeOf(constant)))
        return write_all_ones(w, type);
    if (is_null(constant))
        return start_constant(w, BC_NULL, type);
    if (LLVMIsAGlobalAlias(constant)) /* a whole program needs no second name for anything */
        return bc_constant(w, LLVMAliasGetAliasee(constant));
    if (LLVMIsAConstantExpr(constant))
        return write_expression(w, constant, type);
    if (is_plain_data(constant))
        return write_data(w, constant, type);
    if (!bc_is_pointer(w, type) && bc_part_count(w, type))
        return write_aggregate(w, constant, type);
    if (LLVMIsAConstantInt(constant))
        return write_integer(w, constant, type);
    if (!LLVMIsAConstantFP(constant))
        return refuse_constant(w, constant, type);
    bc_value value = start_constant(w, BC_REAL, type);
    bc_put(&w->values.records, bits_of(constant));
    return value;
}

bc_value bc_constant(bc_writer *w, LLVMValueRef constant)
{
    size_t number = 0;
    if (!clp_map_get(&w->values.of_llvm, constant, &number)) {
        number = write_constant(w, constant, bc_declared_type(w, LLVMTypeOf(constant))).number;
        clp_map_put(&w->values.of_llvm, constant, number);
    }
    return w->values.all.items[number];
}

bc_value bc_constant_as(bc_writer *w, LLVMValueRef constant, bc_type type)
{
    bool is_address = LLVMIsAGlobalValue(constant) || LLVMIsAConstantExpr(constant);
    bool needs_cast = is_address && !is_null(constant);
    if (!needs_cast && type == bc_declared_type(w, LLVMTypeOf(constant)))
        return bc_constant(w, constant);
    if (needs_cast && bc_constant(w, constant).type == type)
        return bc_constant(w, constant);

    char key[64];
    (void)snprintf(key, sizeof key, "%p %zu", (void *)constant, type);
    size_t index = clp_index_find(&w->values.casts, key);
    if (index != CLP_NOT_FOUND)
        return w->values.casted.items[index];
    bc_value value = needs_cast ? write_cast(w, LLVMBitCast, bc_constant(w, constant), type)
                                : write_constant(w, constant, type);
    clp_index_add(&w->values.casts, key);
    bc_push(&w->values.casted, value);
    return value;
}
