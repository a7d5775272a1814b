/* What the fuzzers share. */
#ifndef TEST_FUZZ_H
#define TEST_FUZZ_H

#include "format/records.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A copy of exactly that size. A container gets the right size and checksum, which the fuzzer could
 * not guess, unless its last byte is odd. */
static inline char *sealed_copy(const uint8_t *data, size_t size)
{
    clp_buf copy = {.data = malloc(size ? size : 1), .size = size};
    memcpy(copy.data, data, size);
    if (size >= 32 && data[0] == 0x89 && !(data[size - 1] & 1))
        clp_records_end(&copy);
    return copy.data;
}

#endif
