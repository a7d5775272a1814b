#include "load/compiles.h"

#include "cache/compile_key.h"
#include "cache/key.h"

/* The driver is asked for its macros only after a miss, so the key has what they depend on. False
 * if that is not all known. */
static bool add_dialect(const clp_device *device, clp_buf *text)
{
    clp_buf ignored = {0};
    clp_key_add(text, "dialect", clp_span_of(device->dialect.hex));
    clp_key_add_settings(text, device);
    bool is_covered = clp_key_add_environment(text, &ignored);
    clp_buf_free(&ignored);
    return is_covered;
}

bool clp_compiles_describe(const clp_compile_request *request, const clp_list *files_read,
                           clp_buf *text)
{
    clp_compile_request without_inputs = *request;
    without_inputs.inputs = NULL;
    clp_span source = request->source ? *request->source : clp_span_of("");
    /* A lesser form may only have served for want of the best form's libraries. */
    clp_form_set forms = request->forms | CLP_FORM_BIT(clp_device_best_form(request->device));
    if (!clp_key_add_compile(text, source, request->build_options, request->flags, forms,
                             files_read))
        return false;
    if (request->module)
        clp_key_add(text, "module", *request->module);
    if (!clp_compile_identity(&without_inputs, text))
        return false;
    return add_dialect(request->device, text) && !text->failed;
}

bool clp_compiles_find(const clp_store *store, const clp_digest *key, clp_buf *output, clp_buf *log)
{
    clp_entry entry = {0};
    clp_buf file = {0}, ignored = {0};
    bool is_hit = clp_store_find(store, key->hex, &entry, &file, &ignored) == CLP_NO_MISS;
    if (is_hit && output) {
        clp_buf_add(output, entry.data.data, entry.data.size);
        clp_buf_puts(log, entry.log);
    }
    clp_buf_free(&file);
    clp_buf_free(&ignored);
    return is_hit;
}

void clp_compiles_save(const clp_store *store, const clp_digest *key, const clp_device *device,
                       clp_compiled compiled)
{
    clp_entry entry = {.key = key->hex,
                       .label = "clpipe's output for a program in memory",
                       .device = device->name.data,
                       .form = "source",
                       .log = compiled.log,
                       .microseconds = (uint64_t)(compiled.seconds * 1e6),
                       .data = compiled.output};
    clp_buf ignored = {0};
    if (clp_store_prepare(store, &ignored))
        clp_store_put(store, &entry, &ignored);
    clp_buf_free(&ignored);
}
