/* Checksums that reveal damaged data, and digests that serve as keys. Both come from xxHash, which
 * is fast, and guards against accidents but not against an attacker. */
#ifndef CLP_HASH_H
#define CLP_HASH_H

#include "base/buffer.h"

#include <stdint.h>

/* A hash of 128 bits, as a string of hexadecimal digits. */
typedef struct {
    char hex[33];
} clp_digest;

uint64_t clp_checksum(clp_span data);
clp_digest clp_digest_of(clp_span data);

#endif
