/* Bundles, and the bare files that read as one. */
#include "forms/bundle.h"
#include "format/signature.h"
#include "forms/sniff.h"
#include "fuzz.h"
#include "source/build_options.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *copy = sealed_copy(data, size);
    clp_bundle bundle;
    clp_buf text = {0};
    bool ok = clp_bundle_read((clp_span){copy, size}, &bundle, &text);
    for (size_t i = 0; ok && i < bundle.count; i++) {
        clp_signatures signatures;
        clp_list options = {0}, unmet = {0};
        clp_signatures_read(bundle.images[i].kernels, &signatures);
        for (size_t k = 0; k < signatures.count; k++)
            clp_format_kernel(&signatures.kernels[k], &text);
        if (clp_options_parse(bundle.images[i].options, &options, &text))
            clp_options_unmet(&options, &options, &unmet);
        clp_list_free(&unmet);
        clp_buf adapted = {0};
        if (bundle.images[i].form == CLP_SPIR)
            clp_bitcode_attach_attributes(bundle.images[i].data, &adapted);
        clp_buf_free(&adapted);
        clp_list_free(&options);
        clp_signatures_free(&signatures);
    }
    clp_bundle_free(&bundle);
    clp_buf_free(&text);
    free(copy);
    return 0;
}
