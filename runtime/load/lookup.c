#include "load/lookup.h"

#include "base/hash.h"
#include "cache/key.h"
#include "cache/probe.h"
#include "load/late_values.h"
#include "os/os.h"

#include <stdlib.h>
#include <string.h>

/* The misses that are not here are told by their detail. */
static const char *const MISS_TEXTS[] = {
    [CLP_MISS_CACHE_OFF] = "the cache is off",
    [CLP_MISS_ARGUMENT_INFO] = "this driver's binaries may lack what -cl-kernel-arg-info asks for",
    [CLP_MISS_NO_MEMORY] = "out of memory",
    [CLP_MISS_NO_ENTRY] = "no entry",
    [CLP_MISS_MIXED_IMAGES] = "the devices have entries of different images",
    [CLP_MISS_REFUSED] = "the driver refused the entry",
};

/* OpenCL does not promise argument names from a binary. */
static bool keeps_argument_info(const clp_load *load)
{
    return load->knows_arguments || !clp_list_has(&load->options, "-cl-kernel-arg-info") ||
           load->devices[0].driver->keeps_argument_info;
}

/* Whether the load picks among images. The layer's loads of an application's source have none. */
static bool has_choice(const clp_load *load)
{
    return load->bundle.parts || (load->bundle.count && !clp_bundle_is_plain_source(&load->bundle));
}

/* Adds what the keys of all devices share, but for the environment. */
static void add_request(const clp_load *load, clp_span identity, clp_buf *text)
{
    clp_key_add(text, "program", identity);
    clp_key_add_options(text, &load->options);
    /* An entry holds the image that was chosen, so other rules for the choice need other keys. The
     * number is the version of those rules. */
    if (has_choice(load))
        clp_key_add(text, "choice", clp_span_of(load->has_chosen_bundle ? "5, as built" : "5"));
    const char *spelled = load->request.build_options;
    if (spelled && strpbrk(spelled, "\"\\")) /* drivers differ in how they read quotes */
        clp_key_add(text, "spelling", clp_span_of(spelled));
    for (size_t i = 0; i < load->request.spec_constant_count; i++) {
        const clpipe_spec_constant *constant = &load->request.spec_constants[i];
        size_t size = constant->value ? constant->size : 0;
        clp_buf_printf(text, "%u ", constant->id);
        clp_key_add(text, "constant", (clp_span){constant->value, size});
    }
    clp_late_values_add_to_key(load, text);
}

/* Unlike devices get the variant that suits them together, which one alone may not get. */
static void add_companions(const clp_load *load, const clp_device *device, clp_buf *text)
{
    for (size_t i = 0; has_choice(load) && !load->bundle.is_bare && i < load->device_count; i++) {
        clp_span other = clp_buf_span(&load->devices[i].identity);
        if (!clp_span_equal(other, clp_buf_span(&device->identity)))
            clp_key_add(text, "beside", other);
    }
}

static clp_miss make_keys(clp_lookup *lookup, const clp_load *load, clp_span identity)
{
    clp_buf text = {0};
    add_request(load, identity, &text);
    bool is_covered = clp_key_add_environment(&text, &lookup->miss_detail);
    size_t shared_size = text.size;
    for (size_t i = 0; i < load->device_count; i++) {
        const clp_device *device = &load->devices[i];
        clp_buf_truncate(&text, shared_size);
        clp_key_add(&text, "device", clp_buf_span(&device->identity));
        clp_key_add(&text, "extensions", clp_buf_span(&device->extensions));
        add_companions(load, device, &text);
        clp_key_add_settings(&text, device);
        clp_list_add(&lookup->keys, clp_digest_of(clp_buf_span(&text)).hex);
        clp_list_add(&lookup->device_names, clp_buf_str(&device->name));
    }
    lookup->ids = clp_zalloc(load->device_count, sizeof(cl_device_id));
    if (lookup->ids)
        memcpy(lookup->ids, load->ids, load->device_count * sizeof(cl_device_id));
    bool failed = !lookup->ids || text.failed || lookup->keys.failed || lookup->device_names.failed;
    clp_buf_free(&text);
    if (!is_covered)
        return CLP_MISS_UNKNOWN_INPUTS;
    return failed ? CLP_MISS_NO_MEMORY : CLP_NO_MISS;
}

void clp_lookup_open(clp_lookup *lookup, const clp_load *load, clp_span identity,
                     const char *unknown_inputs)
{
    clp_store_open(load->request.cache_folder, &lookup->store);
    clp_buf_puts(&lookup->label, load->request.path ? load->request.path : "a program in memory");
    lookup->driver = load->devices[0].driver;
    if (lookup->store.problem.size) {
        lookup->miss = CLP_MISS_BAD_SETTING;
        clp_buf_puts(&lookup->miss_detail, lookup->store.problem.data);
    } else if (!lookup->store.is_on || load->request.cache == CLPIPE_CACHE_OFF) {
        lookup->miss = CLP_MISS_CACHE_OFF;
    } else if (*unknown_inputs) {
        lookup->miss = CLP_MISS_UNKNOWN_INPUTS;
        clp_buf_puts(&lookup->miss_detail, unknown_inputs);
    } else if (!keeps_argument_info(load)) {
        lookup->miss = CLP_MISS_ARGUMENT_INFO;
    } else {
        lookup->miss = make_keys(lookup, load, identity);
    }
    lookup->is_usable = !lookup->miss;
}

void clp_lookup_free(clp_lookup *lookup)
{
    clp_store_close(&lookup->store);
    free(lookup->ids);
    clp_list_free(&lookup->keys);
    clp_list_free(&lookup->device_names);
    clp_buf *texts[] = {&lookup->miss_detail, &lookup->why_unsaved, &lookup->label,
                        &lookup->options,     &lookup->log,         &lookup->kernels,
                        &lookup->probe};
    for (size_t i = 0; i < CLP_COUNT(texts); i++)
        clp_buf_free(texts[i]);
    *lookup = (clp_lookup){0};
}

/* Builds the devices' binaries in `data`, and restores the results of the build that saved them. */
static cl_program build_entry(clp_lookup *lookup, clp_load *load, const clp_entry *entry,
                              const clp_span *data)
{
    clp_form form = clp_form_named(clp_span_of(entry->form));
    clp_attempt attempt = {.form = CLP_NATIVE,
                           .data = data,
                           .options = entry->options,
                           .expects_kernels = !lookup->part_type,
                           .part_type = lookup->part_type};
    cl_program program = NULL;
    if (form != CLP_NO_FORM)
        program = clp_build(load, &attempt);
    if (!program) {
        lookup->miss = CLP_MISS_REFUSED;
        return NULL;
    }
    load->form = form;
    load->image = (size_t)entry->image;
    clp_buf_truncate(&load->build_log, 0);
    clp_buf_puts(&load->build_log, entry->log);
    clp_lookup_built(lookup, load, entry->options, (double)entry->microseconds * 1e-6);
    clp_buf_puts(&lookup->kernels, entry->kernels);
    lookup->is_hit = true;
    lookup->holds_launches = entry->holds_launches;
    return program;
}

/* Reads each device's entry into `files`, and points `data` at the binaries in them. */
static clp_miss read_entries(clp_lookup *lookup, clp_buf *files, clp_span *data, clp_entry *first)
{
    for (size_t i = 0; i < lookup->keys.count; i++) {
        clp_entry entry = {0};
        clp_miss miss = clp_store_find(&lookup->store, lookup->keys.items[i], &entry, &files[i],
                                       &lookup->miss_detail);
        if (miss)
            return miss;
        if (i == 0)
            *first = entry;
        else if (entry.image != first->image)
            return CLP_MISS_MIXED_IMAGES;
        data[i] = entry.data;
    }
    return CLP_NO_MISS;
}

cl_program clp_lookup_find(clp_lookup *lookup, clp_load *load)
{
    if (!lookup->is_usable)
        return NULL;
    size_t count = lookup->keys.count;
    clp_buf *files = clp_zalloc(count, sizeof *files);
    clp_span *data = clp_zalloc(count, sizeof *data);
    clp_entry first = {0};
    cl_program program = NULL;
    lookup->miss = CLP_MISS_NO_MEMORY;
    if (files && data && count)
        lookup->miss = read_entries(lookup, files, data, &first);
    if (!lookup->miss)
        program = build_entry(lookup, load, &first, data);
    for (size_t i = 0; files && i < count; i++)
        clp_buf_free(&files[i]);
    free(files);
    free(data);
    return program;
}

void clp_lookup_built(clp_lookup *lookup, const clp_load *load, const char *options, double seconds)
{
    /* Options such as "-x spir" were for the image, and would be wrong for the driver's binary. */
    const char *for_form = CLP_FORMS[load->form]->build_options;
    const char *plain = for_form ? clp_after(options, for_form) : NULL;
    lookup->form = load->form;
    lookup->image = load->image;
    lookup->build_seconds = seconds;
    clp_buf_puts(&lookup->options, plain ? plain : options);
    clp_buf_puts(&lookup->log, clp_buf_str(&load->build_log));
    lookup->is_usable &= !lookup->options.failed && !lookup->log.failed;
}

static bool write_probe(clp_lookup *lookup, clp_span source, const clp_list *options)
{
    clp_list all = {0};
    bool ok = clp_key_all_options(options, lookup->driver, &all, &lookup->why_unsaved);
    if (ok)
        ok = clp_probe_write(source, &all, &lookup->probe, &lookup->why_unsaved);
    clp_list_free(&all);
    return ok;
}

void clp_lookup_check_source(clp_lookup *lookup, clp_span source, const clp_list *options,
                             const clp_source_key *key)
{
    if (!lookup->is_usable)
        return;
    if (!clp_key_still_holds(source, options, lookup->driver, key)) {
        clp_buf_puts(&lookup->why_unsaved, "a header changed during the build");
        lookup->is_usable = false;
    } else if (key->needs_probe) {
        lookup->is_usable = write_probe(lookup, source, options);
    }
}

static bool save_for_device(clp_lookup *lookup, cl_program program, size_t index,
                            clp_save_time when, clp_buf *reason)
{
    clp_buf binary = {0};
    cl_int error = clp_program_binary(program, lookup->ids[index], &binary);
    clp_entry entry = {
        .key = lookup->keys.items[index],
        .label = lookup->label.data,
        .device = lookup->device_names.items[index],
        .form = CLP_FORMS[lookup->form]->name,
        .options = lookup->options.data,
        .log = lookup->log.data,
        .kernels = lookup->kernels.data,
        .image = lookup->image,
        .microseconds = (uint64_t)(lookup->build_seconds * 1e6),
        .holds_launches = when == CLP_AFTER_LAUNCHES,
        .data = clp_buf_span(&binary),
    };
    bool saved = false;
    if (error)
        clp_buf_printf(reason, "the driver gave %s for its binary", clp_error_name(error));
    else
        saved = clp_store_put(&lookup->store, &entry, reason);
    clp_buf_free(&binary);
    return saved;
}

/* A probe that has passed is dropped, so that a later save does not build it again. */
static bool passes_probe(clp_lookup *lookup, cl_program program, clp_buf *reason)
{
    bool passes = !lookup->probe.failed;
    if (passes && lookup->probe.size)
        passes = clp_probe_passes(clp_buf_span(&lookup->probe), program, lookup->ids,
                                  lookup->keys.count, lookup->options.data);
    if (!passes)
        return clp_fail(reason, "it includes a header that only the driver finds");
    clp_buf_free(&lookup->probe);
    return true;
}

bool clp_lookup_save(clp_lookup *lookup, cl_program program, clp_save_time when)
{
    if (!lookup->is_usable)
        return false;
    CLP_ASSERT(lookup->keys.count == lookup->device_names.count);
    clp_buf *reason = &lookup->why_unsaved;
    clp_buf_truncate(reason, 0);
    if (!clp_store_prepare(&lookup->store, reason) || !passes_probe(lookup, program, reason))
        return false;
    for (size_t i = 0; i < lookup->keys.count; i++)
        if (!save_for_device(lookup, program, i, when, reason))
            return false;
    lookup->is_saved = true;
    if (when == CLP_AFTER_LAUNCHES)
        lookup->holds_launches = true;
    return true;
}

void clp_lookup_explain(const clp_lookup *lookup, clp_buf *out)
{
    const char *text = lookup->miss < CLP_COUNT(MISS_TEXTS) ? MISS_TEXTS[lookup->miss] : NULL;
    clp_buf_puts(out, text ? text : clp_buf_str(&lookup->miss_detail));
    if (lookup->why_unsaved.size)
        clp_buf_printf(out, "; not saved: %s", lookup->why_unsaved.data);
}

void clp_lookup_log(const clp_lookup *lookup, const char *outcome, double seconds)
{
    const char *wanted = clp_os_env("CLPIPE_LOG");
    if (!wanted || clp_equal(wanted, "0"))
        return;
    clp_buf line = {0};
    clp_buf_printf(&line, "clpipe: %s: ", clp_buf_str(&lookup->label));
    if (lookup->is_hit) {
        clp_buf_puts(&line, "hit");
    } else {
        clp_buf_puts(&line, "miss (");
        clp_lookup_explain(lookup, &line);
        clp_buf_printf(&line, "), %s%s", outcome, lookup->is_saved ? ", saved" : "");
    }
    clp_buf_printf(&line, ", %.1f ms\n", seconds * 1e3);
    clp_os_write_stream(CLP_STANDARD_ERROR, clp_buf_span(&line));
    clp_buf_free(&line);
}
