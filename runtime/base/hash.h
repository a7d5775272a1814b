/* Checksums and keys, from xxHash. They guard against accidents, not against an attacker. */
#ifndef CLP_HASH_H
#define CLP_HASH_H

#include "base/buffer.h"

#include <stdint.h>

typedef struct {
    char hex[33];
} clp_digest;

uint64_t clp_checksum(clp_span data);
clp_digest clp_digest_of(clp_span data);

#endif
