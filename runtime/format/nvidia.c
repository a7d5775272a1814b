/* PTX and cubins: which GPUs they are for. */
#include "base/strings.h"
#include "format/sniff.h"

bool clp_ptx_needs(clp_span data, clp_list *needs, clp_buf *error)
{
    const char *at = clp_span_find(data, ".target sm_"), *end = data.data + data.size;
    unsigned sm = 0;
    for (at = at ? at + sizeof ".target sm_" - 1 : end; at < end && *at >= '0' && *at <= '9'; at++)
        sm = sm * 10 + (unsigned)(*at - '0');
    long depth = 0;
    for (size_t i = 0; i < data.size; i++)
        depth += (data.data[i] == '{') - (data.data[i] == '}');
    clp_list_addf(needs, "ptx-sm%u", sm);
    return (sm && !depth) || clp_fail(error, "the PTX is damaged or cut short");
}

bool clp_cubin_needs(clp_span data, clp_list *needs, clp_buf *error)
{
    enum { ABI_VERSION_AT = 8, FLAGS_AT = 48, FIRST_NEW_ABI = 8 };
    if (!clp_native_needs(data, needs, error))
        return false;
    bool is_new = data.data[ABI_VERSION_AT] >= FIRST_NEW_ABI;
    clp_list_addf(needs, "cubin-sm%u", (unsigned char)data.data[FLAGS_AT + is_new]);
    return !clp_span_find(data, "vprintf") ||
           clp_fail(error, "the cubin uses printf, which would crash the application; use PTX");
}
