/* Holds each variable and step against the size that back_end_memory.c noted in its name, and does
 * it again with an array of that many bytes where the back end guessed another. */
#include "spirv/words.h"
#include "targets/spirv/spirv.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    uint64_t size, alignment; /* of a type; for a constant, `size` is its value */
    uint32_t pointee, space;  /* of a pointer type */
    bool is_packed;
    uint32_t noted_size, noted_alignment;
} id_facts;

typedef struct {
    id_facts *ids;
    uint32_t bound, pointer_size, byte_type, count_type;
    clp_buf capabilities, head, types, code; /* the parts of the new module, each open at its end */
    clp_buf casts;                           /* that must wait for a function's last variable */
} checker;

static uint64_t round_up(uint64_t size, uint64_t alignment)
{
    return alignment ? (size + alignment - 1) / alignment * alignment : size;
}

static void lay_out_struct(const checker *c, clp_spirv_op op, id_facts *type)
{
    for (size_t i = 2; i < op.count; i++) {
        const id_facts *member = &c->ids[clp_spirv_word(op, i)];
        uint64_t alignment = type->is_packed ? 1 : member->alignment;
        type->size = round_up(type->size, alignment) + member->size;
        type->alignment = alignment > type->alignment ? alignment : type->alignment;
    }
    type->size = round_up(type->size, type->alignment);
}

static void learn_type(checker *c, clp_spirv_op op)
{
    uint32_t id = clp_spirv_word(op, 1), first = clp_spirv_word(op, 2),
             second = clp_spirv_word(op, 3);
    id_facts *type = &c->ids[id];
    if (op.opcode == SpvOpTypeInt || op.opcode == SpvOpTypeFloat)
        type->size = type->alignment = first / 8;
    else if (op.opcode == SpvOpTypeVector)
        type->size = type->alignment = c->ids[first].size * (second == 3 ? 4 : second);
    else if (op.opcode == SpvOpTypeArray)
        *type = (id_facts){.size = c->ids[first].size * c->ids[second].size,
                           .alignment = c->ids[first].alignment};
    else if (op.opcode == SpvOpTypeStruct)
        lay_out_struct(c, op, type);
    else /* a pointer, or a handle such as an event */
        *type = (id_facts){.size = c->pointer_size,
                           .alignment = c->pointer_size,
                           .space = first,
                           .pointee = second};
    if (op.opcode == SpvOpTypeInt && (first == 8 || first == 32))
        *(first == 8 ? &c->byte_type : &c->count_type) = id;
}

static bool is_type(clp_spirv_op op)
{
    return op.opcode >= SpvOpTypeVoid && op.opcode <= SpvOpTypeForwardPointer;
}

/* Copies the name without its note, which it learns. */
static void take_name(checker *c, clp_spirv_op op)
{
    const char *name = clp_spirv_string(op, 2), *note = strstr(name, SPIRV_SIZE_NOTE);
    size_t length = note ? (size_t)(note - name) : strlen(name);
    if (note) {
        id_facts *value = &c->ids[clp_spirv_word(op, 1)];
        char *rest;
        value->noted_size = (uint32_t)strtoul(note + strlen(SPIRV_SIZE_NOTE), &rest, 10);
        value->noted_alignment = (uint32_t)strtoul(rest, NULL, 10);
    }
    if (!length)
        return;
    words_start(&c->head, SpvOpName, 3 + length / 4);
    words_put(&c->head, clp_spirv_word(op, 1));
    clp_buf_add(&c->head, name, length);
    clp_put_le(&c->head, 0, 4 - length % 4);
}

static uint32_t integer_type(checker *c, uint32_t *known, uint32_t bits)
{
    if (!*known && bits == 8)
        words_write(&c->capabilities, SpvOpCapability, 1, (uint32_t[]){SpvCapabilityInt8});
    if (!*known)
        words_write(&c->types, SpvOpTypeInt, 3, (uint32_t[]){ *known = c->bound++, bits, 0});
    return *known;
}

static uint32_t pointer_to_bytes(checker *c, uint32_t space, uint32_t size)
{
    uint32_t byte = integer_type(c, &c->byte_type, 8), number = integer_type(c, &c->count_type, 32);
    uint32_t count = c->bound++, array = c->bound++, pointer = c->bound++;
    words_write(&c->types, SpvOpConstant, 3, (uint32_t[]){number, count, size});
    words_write(&c->types, SpvOpTypeArray, 3, (uint32_t[]){array, byte, count});
    words_write(&c->types, SpvOpTypePointer, 3, (uint32_t[]){pointer, space, array});
    return pointer;
}

/* Returns whether it wrote something in the instruction's place. */
static bool mend(checker *c, clp_spirv_op op)
{
    bool is_step = op.opcode == SpvOpPtrAccessChain || op.opcode == SpvOpInBoundsPtrAccessChain;
    if (!is_step && op.opcode != SpvOpVariable)
        return false;
    uint32_t type = clp_spirv_word(op, 1), id = clp_spirv_word(op, 2), size = c->ids[id].noted_size;
    uint64_t guessed = c->ids[c->ids[type].pointee].size;
    if (!size || guessed == size || (!is_step && guessed > size))
        return false;
    uint32_t bytes = pointer_to_bytes(c, c->ids[type].space, size), made = c->bound++;
    if (is_step) { /* the index is the last: the back end may have put a 0 before it */
        uint32_t base = c->bound++;
        words_write(&c->code, SpvOpBitcast, 3, (uint32_t[]){bytes, base, clp_spirv_word(op, 3)});
        words_write(&c->code, op.opcode, 4,
                    (uint32_t[]){bytes, made, base, clp_spirv_word(op, op.count - 1)});
    } else {
        words_write(&c->head, SpvOpDecorate, 3,
                    (uint32_t[]){made, SpvDecorationAlignment, c->ids[id].noted_alignment});
        words_write(&c->code, SpvOpVariable, 3, (uint32_t[]){bytes, made, SpvStorageClassFunction});
    }
    words_write(is_step ? &c->code : &c->casts, SpvOpBitcast, 3, (uint32_t[]){type, id, made});
    return true;
}

static void take_declaration(checker *c, clp_spirv_op op)
{
    if (op.opcode == SpvOpMemoryModel)
        c->pointer_size = clp_spirv_word(op, 1) == SpvAddressingModelPhysical32 ? 4 : 8;
    else if (op.opcode == SpvOpDecorate && clp_spirv_word(op, 2) == SpvDecorationCPacked)
        c->ids[clp_spirv_word(op, 1)].is_packed = true;
    else if (op.opcode == SpvOpConstant)
        c->ids[clp_spirv_word(op, 2)].size = clp_spirv_word(op, 3);
    else if (is_type(op))
        learn_type(c, op);
    if (op.opcode == SpvOpName)
        take_name(c, op);
    else
        words_copy(c->types.size || is_type(op) ? &c->types : &c->head, op);
}

void spirv_check_sizes(clp_buf *words)
{
    clp_span module = clp_buf_span(words);
    checker c = {.ids = clp_zalloc(words_bound(module), sizeof(id_facts)),
                 .bound = words_bound(module),
                 .capabilities = words_begin(module)};
    FOR_WORDS (op, module) {
        if (!c.code.size && op.opcode != SpvOpFunction) {
            take_declaration(&c, op);
            continue;
        }
        if (op.opcode != SpvOpVariable) {
            clp_buf_add(&c.code, c.casts.data, c.casts.size);
            clp_buf_truncate(&c.casts, 0);
        }
        if (!mend(&c, op))
            words_copy(&c.code, op);
    }
    clp_buf *rest[] = {&c.head, &c.types, &c.code, &c.casts};
    for (size_t i = 0; i < CLP_COUNT(rest); i++) {
        clp_buf_add(&c.capabilities, rest[i]->data, rest[i]->size);
        clp_buf_free(rest[i]);
    }
    words_set_bound(&c.capabilities, c.bound);
    words_finish(words, &c.capabilities);
    free(c.ids);
}
