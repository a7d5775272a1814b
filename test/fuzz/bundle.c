/* Bundles, and the bare files that read as one. */
#include "base/hash.h"
#include "format/signature.h"
#include "forms/bundle_layout.h"
#include "forms/sniff.h"
#include "fuzz.h"
#include "source/build_options.h"

/* Gives the table its checksum, which the fuzzer could not guess. */
static void seal_table(clp_buf bytes)
{
    clp_span all = {bytes.data, bytes.size};
    clp_place table;
    clp_buf ignored = {0};
    if (clp_bundle_has_index(all) && clp_bundle_find_part(clp_bundle_index(all), CLP_PLACE_OF_TABLE,
                                                          all.size, &table, &ignored)) {
        uint64_t checksum = clp_checksum((clp_span){all.data + table.offset, table.size});
        memcpy(bytes.data + CLP_INDEX_AT + CLP_INDEX_SIZE - sizeof checksum, &checksum,
               sizeof checksum);
        clp_records_end(&bytes);
    }
    clp_buf_free(&ignored);
}

static void read_in_parts(const char *data, size_t size)
{
    clp_bundle bundle;
    clp_buf ignored = {0};
    bool ok = clp_bundle_open((clp_origin){.memory = data, .size = size}, &bundle, &ignored) &&
              clp_bundle_read_table(&bundle, &ignored);
    for (size_t i = 0; ok && i < bundle.count; i++)
        clp_bundle_fetch(&bundle, &bundle.images[i], &ignored);
    clp_bundle_free(&bundle);
    clp_buf_free(&ignored);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *copy = sealed_copy(data, size);
    seal_table((clp_buf){.data = copy, .size = size});
    read_in_parts(copy, size);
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
