#include "api/saving.h"

#include "base/hash.h"
#include "load/policy.h"
#include "os/os.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_PROGRAMS = 4096 };
/* Of a bundle that is kept for a second build. Copying more would take longer than the hit. */
enum { MOST_KEPT_BYTES = 1 << 20 };

/* OpenCL does not say when a program is released, and holding a reference would keep its context
 * alive. So a record may outlive its program, and the fingerprint tells whether the address now
 * belongs to another. */
typedef struct record {
    struct record *next;
    size_t references; /* the list's, and one for each save under way */
    cl_program program;

    clp_mutex lock; /* for the fields below */
    clp_digest fingerprint;
    cl_context context;
    clp_lookup lookup;
    bool needs_second_build; /* the program itself cannot give a newer binary */
    clp_buf input, options;  /* for that build; the input is empty if it was too large to keep */
    clp_source_key source_key;
} record;

static clp_mutex lock;  /* for the list, and for each record's references */
static record *records; /* the newest first */

static clp_digest fingerprint_of(cl_program program, const clp_lookup *lookup)
{
    clp_buf text = {0};
    clp_program_string(program, CL_PROGRAM_KERNEL_NAMES, &text);
    if (CLP_FORMS[lookup->form]->handover == CLP_AS_SOURCE && !lookup->is_hit)
        clp_program_string(program, CL_PROGRAM_SOURCE, &text);
    if (lookup->ids)
        clp_build_string(program, lookup->ids[0], CL_PROGRAM_BUILD_OPTIONS, &text);
    clp_digest digest = clp_digest_of(clp_buf_span(&text));
    clp_buf_free(&text);
    return digest;
}

static void release(record *loaded)
{
    clp_os_lock(&lock);
    CLP_ASSERT(loaded->references > 0);
    loaded->references--;
    bool is_last = loaded->references == 0;
    clp_os_unlock(&lock);
    if (!is_last)
        return;
    clp_lookup_free(&loaded->lookup);
    clp_buf_free(&loaded->input);
    clp_buf_free(&loaded->options);
    free(loaded);
}

/* The record of that address, to be released, or NULL. */
static record *retain(cl_program program)
{
    clp_os_lock(&lock);
    record *loaded = records;
    while (loaded && loaded->program != program)
        loaded = loaded->next;
    if (loaded)
        loaded->references++;
    clp_os_unlock(&lock);
    return loaded;
}

/* Adds the record. It drops an older one of the same address, or else the last of a full list. */
static void put(record *loaded)
{
    clp_os_lock(&lock);
    loaded->next = records;
    records = loaded;
    record **at = &loaded->next;
    for (size_t seen = 1; *at && (*at)->program != loaded->program && seen < MOST_PROGRAMS; seen++)
        at = &(*at)->next;
    record *dropped = *at;
    if (dropped)
        *at = dropped->next;
    clp_os_unlock(&lock);
    if (dropped)
        release(dropped);
}

/* Whether the program came from a cache entry that was saved before any launch, on a driver that
 * will never add to that binary what later launches compile. */
static bool needs_second_build(const clp_load *load, const clp_lookup *lookup)
{
    return lookup->is_hit && !lookup->holds_launches && lookup->driver->fixes_binary_when_asked &&
           !load->request.spec_constant_count;
}

void clp_saving_remember(cl_program program, const clp_load *load, clp_lookup *lookup)
{
    unsigned failed_before = clp_failed_allocations();
    record *loaded = clp_zalloc(1, sizeof *loaded);
    if (!loaded)
        return;
    *loaded = (record){.references = 1,
                       .program = program,
                       .source_key = load->source_key,
                       .fingerprint = fingerprint_of(program, lookup),
                       .context = load->context,
                       .lookup = *lookup};
    *lookup = (clp_lookup){0};
    loaded->needs_second_build = needs_second_build(load, &loaded->lookup);
    if (loaded->needs_second_build) {
        if (load->bundle.parts)
            clp_bundle_copy(&load->bundle, MOST_KEPT_BYTES, &loaded->input);
        else
            clp_buf_add(&loaded->input, load->input.data, load->input.size);
        const char *options =
            load->source.size ? load->source_options.data : load->request.build_options;
        clp_buf_puts(&loaded->options, options ? options : "");
    }
    if (clp_failed_allocations() == failed_before)
        put(loaded);
    else
        release(loaded);
}

/* For a program of which needs_second_build held. A fresh build finds
 * what the launches compiled, if the driver keeps that. If not, or with no input, the next start
 * must build anew. */
static bool save_second_build(record *loaded)
{
    clp_lookup *lookup = &loaded->lookup;
    if (!clp_policy_shares_launches(lookup->driver) || !loaded->input.size) {
        for (size_t i = 0; i < lookup->keys.count; i++)
            clp_store_remove(&lookup->store, lookup->keys.items[i]);
        return true;
    }
    clpipe_options again = {.struct_size = sizeof again,
                            .data = loaded->input.data,
                            .size = loaded->input.size,
                            .build_options = loaded->options.data,
                            .devices = lookup->ids,
                            .device_count = lookup->keys.count,
                            .cache = CLPIPE_CACHE_OFF};
    clp_load load;
    clp_lookup uncached = {0};
    cl_program second = NULL;
    unsigned failed_before = clp_failed_allocations();
    if (clp_load_open(&load, loaded->context, &again) && clp_load_read(&load))
        second = clp_load_program(&load, &uncached);
    bool saved = false;
    if (!second || clp_failed_allocations() != failed_before)
        clp_buf_puts(&lookup->why_unsaved, "it does not build again");
    else if (loaded->source_key.has_headers &&
             !clp_key_still_holds(clp_buf_span(&loaded->input), &load.options, lookup->driver,
                                  &loaded->source_key))
        clp_buf_puts(&lookup->why_unsaved, "a header has changed since it was loaded");
    else
        saved = clp_lookup_save(lookup, second, CLP_AFTER_LAUNCHES);
    if (second)
        clp_cl->clReleaseProgram(second);
    clp_lookup_free(&uncached);
    clp_load_close(&load);
    return saved;
}

static bool save(record *loaded)
{
    clp_lookup *lookup = &loaded->lookup;
    if (!lookup->is_usable || (lookup->is_hit && lookup->holds_launches))
        return true;
    clp_buf_truncate(&lookup->why_unsaved, 0);
    if (loaded->needs_second_build)
        return save_second_build(loaded);
    return clp_lookup_save(lookup, loaded->program, CLP_AFTER_LAUNCHES);
}

/* For a caller that holds the record's lock. */
static cl_int save_if_same_program(record *loaded, clp_buf *error)
{
    if (!clp_equal(loaded->fingerprint.hex, fingerprint_of(loaded->program, &loaded->lookup).hex))
        return CL_INVALID_PROGRAM;
    if (save(loaded))
        return CL_SUCCESS;
    clp_buf_printf(error, "%s; not saved: %s", clp_buf_str(&loaded->lookup.label),
                   clp_buf_str(&loaded->lookup.why_unsaved));
    return CL_OUT_OF_RESOURCES;
}

/* Threads that save one program take turns. */
cl_int clp_saving_save(cl_program program, clp_buf *error)
{
    record *loaded = retain(program);
    cl_int status = CL_INVALID_PROGRAM;
    if (loaded) {
        clp_os_lock(&loaded->lock);
        status = save_if_same_program(loaded, error);
        clp_os_unlock(&loaded->lock);
        release(loaded);
    }
    if (status == CL_INVALID_PROGRAM)
        clp_buf_puts(error, "cannot save the program: it is not as clpipe loaded it");
    return status;
}
