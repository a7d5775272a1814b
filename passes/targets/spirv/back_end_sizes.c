/* Compares each variable and each step through an array with the size that back_end_memory.c noted
 * in its name. Where LLVM 22's back end guessed a type of another size, the instruction is written
 * again for an array of the noted number of bytes, and its result is cast to the guessed type:
 *
 *     before:  %a = OpVariable %pointer_to_int Function       with a note of 16 bytes
 *     after:   %b = OpVariable %pointer_to_16_bytes Function
 *              %a = OpBitcast %pointer_to_int %b
 */
#include "spirv/words.h"
#include "targets/spirv/spirv.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    uint64_t size, alignment;             /* of a type */
    uint32_t pointee, space;              /* of a pointer type */
    bool is_packed;                       /* of a struct type */
    uint32_t value;                       /* of a constant */
    uint32_t noted_size, noted_alignment; /* of a variable or a step; 0 without a note */
} id_info;

typedef struct {
    id_info *ids;
    uint32_t bound; /* the next free id */
    uint32_t pointer_size;
    uint32_t byte_type,
        count_type; /* the integer types of 8 and 32 bits; 0 until they are declared */
    /* The parts of the new module, in their order, so that each can grow at its end. `start` has
     * the header and any new capability, and `head` all else that comes before the types. */
    clp_buf start, head, types, code;
    clp_buf casts; /* of new variables; they must wait until after a function's last variable */
} checker;

static uint64_t round_up(uint64_t size, uint64_t alignment)
{
    if (!alignment)
        return size;
    return (size + alignment - 1) / alignment * alignment;
}

static void lay_out_struct(const checker *c, clp_spirv_op op, id_info *type)
{
    for (size_t i = 2; i < op.count; i++) {
        const id_info *member = &c->ids[clp_spirv_word(op, i)];
        uint64_t alignment = type->is_packed ? 1 : member->alignment;
        type->size = round_up(type->size, alignment) + member->size;
        if (alignment > type->alignment)
            type->alignment = alignment;
    }
    type->size = round_up(type->size, type->alignment);
}

static void learn_type(checker *c, clp_spirv_op op)
{
    uint32_t id = clp_spirv_word(op, 1);
    id_info *type = &c->ids[id];
    if (op.opcode == SpvOpTypeInt || op.opcode == SpvOpTypeFloat) {
        uint32_t bits = clp_spirv_word(op, 2);
        type->size = bits / 8;
        type->alignment = type->size;
        if (op.opcode == SpvOpTypeInt && bits == 8)
            c->byte_type = id;
        if (op.opcode == SpvOpTypeInt && bits == 32)
            c->count_type = id;
    } else if (op.opcode == SpvOpTypeVector) {
        const id_info *element = &c->ids[clp_spirv_word(op, 2)];
        uint32_t lanes = clp_spirv_word(op, 3);
        type->size = element->size * (lanes == 3 ? 4 : lanes);
        type->alignment = type->size;
    } else if (op.opcode == SpvOpTypeArray) {
        const id_info *element = &c->ids[clp_spirv_word(op, 2)];
        const id_info *length = &c->ids[clp_spirv_word(op, 3)];
        *type = (id_info){.size = element->size * length->value, .alignment = element->alignment};
    } else if (op.opcode == SpvOpTypeStruct) {
        lay_out_struct(c, op, type);
    } else { /* a pointer, or a handle such as an event */
        *type = (id_info){.size = c->pointer_size,
                          .alignment = c->pointer_size,
                          .space = clp_spirv_word(op, 2),
                          .pointee = clp_spirv_word(op, 3)};
    }
}

static bool is_type(clp_spirv_op op)
{
    return op.opcode >= SpvOpTypeVoid && op.opcode <= SpvOpTypeForwardPointer;
}

/* Learns the note in an OpName, if there is one, and copies the name without it. */
static void take_name(checker *c, clp_spirv_op op)
{
    uint32_t id = clp_spirv_word(op, 1);
    const char *name = clp_spirv_string(op, 2);
    const char *note = strstr(name, SPIRV_SIZE_NOTE);
    size_t length = strlen(name);
    if (note) {
        char *rest;
        c->ids[id].noted_size = (uint32_t)strtoul(note + strlen(SPIRV_SIZE_NOTE), &rest, 10);
        c->ids[id].noted_alignment = (uint32_t)strtoul(rest, NULL, 10);
        length = (size_t)(note - name);
    }
    if (!length)
        return;
    size_t name_words = length / 4 + 1; /* with one to four NULs */
    words_start(&c->head, SpvOpName, 2 + name_words);
    words_put(&c->head, id);
    clp_buf_add(&c->head, name, length);
    clp_put_le(&c->head, 0, 4 * name_words - length);
}

static uint32_t declare_integer_type(checker *c, uint32_t bits)
{
    uint32_t id = c->bound++;
    words_write(&c->types, SpvOpTypeInt, 3, (uint32_t[]){id, bits, 0});
    return id;
}

/* Declares the type of a pointer to an array of `size` bytes, and returns its id. */
static uint32_t pointer_to_bytes(checker *c, uint32_t space, uint32_t size)
{
    if (!c->byte_type) {
        words_write(&c->start, SpvOpCapability, 1, (uint32_t[]){SpvCapabilityInt8});
        c->byte_type = declare_integer_type(c, 8);
    }
    if (!c->count_type)
        c->count_type = declare_integer_type(c, 32);
    uint32_t count = c->bound++;
    uint32_t array = c->bound++;
    uint32_t pointer = c->bound++;
    words_write(&c->types, SpvOpConstant, 3, (uint32_t[]){c->count_type, count, size});
    words_write(&c->types, SpvOpTypeArray, 3, (uint32_t[]){array, c->byte_type, count});
    words_write(&c->types, SpvOpTypePointer, 3, (uint32_t[]){pointer, space, array});
    return pointer;
}

static bool is_step(clp_spirv_op op)
{
    return op.opcode == SpvOpPtrAccessChain || op.opcode == SpvOpInBoundsPtrAccessChain;
}

/* A step needs exactly the noted size, while a variable may be larger. */
static bool has_wrong_size(const checker *c, clp_spirv_op op)
{
    if (!is_step(op) && op.opcode != SpvOpVariable)
        return false;
    const id_info *pointer_type = &c->ids[clp_spirv_word(op, 1)];
    uint64_t guessed = c->ids[pointer_type->pointee].size;
    uint32_t noted = c->ids[clp_spirv_word(op, 2)].noted_size;
    if (!noted)
        return false;
    return is_step(op) ? guessed != noted : guessed < noted;
}

/* Writes a step or a variable again with its noted size, and a cast with its old id and type. */
static void put_with_noted_size(checker *c, clp_spirv_op op)
{
    uint32_t type = clp_spirv_word(op, 1), id = clp_spirv_word(op, 2);
    uint32_t bytes_type = pointer_to_bytes(c, c->ids[type].space, c->ids[id].noted_size);
    uint32_t made = c->bound++;
    if (is_step(op)) {
        uint32_t base = c->bound++;
        uint32_t index =
            clp_spirv_word(op, op.count - 1); /* the back end may have put a 0 before it */
        words_write(&c->code, SpvOpBitcast, 3,
                    (uint32_t[]){bytes_type, base, clp_spirv_word(op, 3)});
        words_write(&c->code, op.opcode, 4, (uint32_t[]){bytes_type, made, base, index});
        words_write(&c->code, SpvOpBitcast, 3, (uint32_t[]){type, id, made});
    } else {
        words_write(&c->head, SpvOpDecorate, 3,
                    (uint32_t[]){made, SpvDecorationAlignment, c->ids[id].noted_alignment});
        words_write(&c->code, SpvOpVariable, 3,
                    (uint32_t[]){bytes_type, made, SpvStorageClassFunction});
        words_write(&c->casts, SpvOpBitcast, 3, (uint32_t[]){type, id, made});
    }
}

/* Learns from an instruction that comes before the first function, and copies it to its part. */
static void take_declaration(checker *c, clp_spirv_op op)
{
    if (op.opcode == SpvOpMemoryModel)
        c->pointer_size = clp_spirv_word(op, 1) == SpvAddressingModelPhysical32 ? 4 : 8;
    else if (op.opcode == SpvOpDecorate && clp_spirv_word(op, 2) == SpvDecorationCPacked)
        c->ids[clp_spirv_word(op, 1)].is_packed = true;
    else if (op.opcode == SpvOpConstant)
        c->ids[clp_spirv_word(op, 2)].value = clp_spirv_word(op, 3);
    else if (is_type(op))
        learn_type(c, op);

    if (op.opcode == SpvOpName)
        take_name(c, op);
    else if (c->types.size || is_type(op))
        words_copy(&c->types, op);
    else
        words_copy(&c->head, op);
}

void spirv_check_sizes(clp_buf *words)
{
    clp_span module = clp_buf_span(words);
    checker c = {.ids = clp_zalloc(words_bound(module), sizeof(id_info)),
                 .bound = words_bound(module),
                 .start = words_begin(module)};
    FOR_WORDS (op, module) {
        if (!c.code.size && op.opcode != SpvOpFunction) {
            take_declaration(&c, op);
            continue;
        }
        if (op.opcode != SpvOpVariable) {
            clp_buf_add(&c.code, c.casts.data, c.casts.size);
            clp_buf_truncate(&c.casts, 0);
        }
        if (has_wrong_size(&c, op))
            put_with_noted_size(&c, op);
        else
            words_copy(&c.code, op);
    }
    clp_buf *rest[] = {&c.head, &c.types, &c.code, &c.casts};
    for (size_t i = 0; i < CLP_COUNT(rest); i++) {
        clp_buf_add(&c.start, rest[i]->data, rest[i]->size);
        clp_buf_free(rest[i]);
    }
    words_set_bound(&c.start, c.bound);
    words_finish(words, &c.start);
    free(c.ids);
}
