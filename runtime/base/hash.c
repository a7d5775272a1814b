#include "base/hash.h"

/* xxHash is compiled in, so that an application needs no other library at run time. */
#define XXH_INLINE_ALL
#include <inttypes.h>
#include <stdio.h>
#include <xxhash.h>

uint64_t clp_checksum(clp_span data)
{
    return XXH3_64bits(data.data, data.size);
}

clp_digest clp_digest_of(clp_span data)
{
    XXH128_hash_t hash = XXH3_128bits(data.data, data.size);
    clp_digest digest;
    (void)snprintf(digest.hex, sizeof digest.hex, "%016" PRIx64 "%016" PRIx64, hash.high64,
                   hash.low64);
    return digest;
}
