#include "tune/trials/stir.h"

#include <string.h>

static bool holds_floats(const clp_launch_argument *a)
{
    return clp_shape_is_memory(&a->shape) && a->type.scalar && a->type.scalar->kind == 'f';
}

bool stir_finds_floats(const clp_launch *launch)
{
    for (size_t i = 0; i < launch->count; i++)
        if (holds_floats(&launch->arguments[i]))
            return true;
    return false;
}

/* About half of the bits of a half's, a float's or a double's fraction. */
static unsigned low_bits_of(const clp_scalar_type *type)
{
    return type->size == 2 ? 5 : 3 * (unsigned)type->size;
}

/* The bits of the exponent, by the size of a half, a float or a double. A buffer may have millions
 * of values, and a test of these bits is far quicker than a conversion. */
static const uint64_t EXPONENTS[] = {[2] = 0x7c00, [4] = 0x7f800000, [8] = 0x7ff0000000000000};

/* A value keeps its size and its first digits, and a zero stays below 1, so that the kernel is
 * likely to take the same paths. A value that is not a normal float is left alone, since it may be
 * an integer that the application keeps among its floats. */
static void stir_float(const clp_scalar_type *type, uint64_t random, char *value)
{
    uint64_t bits = clp_get_le(value, type->size);
    if (bits == 0) {
        clp_scalar_from_random(type, random, value);
        bits = clp_get_le(value, type->size);
    }
    uint64_t exponent = bits & EXPONENTS[type->size];
    if (exponent == 0 || exponent == EXPONENTS[type->size])
        return;
    bits ^= random >> (64 - low_bits_of(type));
    memcpy(value, &bits, type->size);
}

static void stir_argument(const clp_launch_argument *a, char *block)
{
    const clp_scalar_type *type = a->type.scalar;
    uint64_t random = a->shape.block;
    for (size_t at = 0; at + type->size <= a->shape.size; at += type->size) {
        random = random * 6364136223846793005U + 1442695040888963407U; /* Knuth's generator */
        stir_float(type, random, block + a->shape.offset + at);
    }
}

void stir_launch(const clp_launch *launch, clp_launch *stirred, clp_buf *memory)
{
    size_t size = 0;
    for (size_t i = 0; i < launch->block_count; i++)
        size += launch->blocks[i].data.size;
    char *block = clp_buf_grow(memory, size);
    clp_launch_copy(launch, stirred);
    for (size_t i = 0; i < launch->block_count; i++) {
        clp_span recorded = launch->blocks[i].data;
        memcpy(block, recorded.data, recorded.size);
        for (size_t k = 0; k < launch->count; k++)
            if (holds_floats(&launch->arguments[k]) && launch->arguments[k].shape.block == i)
                stir_argument(&launch->arguments[k], block);
        stirred->blocks[i].data.data = block;
        block += recorded.size;
    }
}
