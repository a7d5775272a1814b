#include "api/saving.h"

#include "base/hash.h"
#include "load/policy.h"
#include "os/os.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_PROGRAMS = 4096 };

/* OpenCL does not say when a program is released, and holding a reference would keep its context
 * alive. So a record may outlive its program, and the fingerprint tells whether the address now
 * belongs to another. */
typedef struct record {
    struct record *next;
    size_t references; /* the list's, and one for each save under way */
    cl_program program;

    clp_mutex lock; /* for the rest */
    clp_digest fingerprint;
    cl_context context;
    clp_lookup lookup;
    clp_buf input, options; /* kept only where the program itself cannot give a newer binary */
    clp_source_key source_key;
} record;

static clp_mutex lock;
static record *records; /* the newest first */

static clp_digest fingerprint_of(cl_program program, const clp_lookup *lookup)
{
    clp_buf text = {0};
    clp_program_string(program, CL_PROGRAM_KERNEL_NAMES, &text);
    if (lookup->form == CLP_SOURCE && !lookup->is_hit)
        clp_program_string(program, CL_PROGRAM_SOURCE, &text);
    if (lookup->ids)
        clp_build_string(program, lookup->ids[0], CL_PROGRAM_BUILD_OPTIONS, &text);
    clp_digest digest = clp_digest_of(clp_buf_span(&text));
    clp_buf_free(&text);
    return digest;
}

static void release(record *r)
{
    clp_os_lock(&lock);
    bool is_last = r && !--r->references;
    clp_os_unlock(&lock);
    if (!is_last)
        return;
    clp_lookup_free(&r->lookup);
    clp_buf_free(&r->input);
    clp_buf_free(&r->options);
    free(r);
}

static record *retain(cl_program program)
{
    clp_os_lock(&lock);
    record *r = records;
    while (r && r->program != program)
        r = r->next;
    if (r)
        r->references++;
    clp_os_unlock(&lock);
    return r;
}

/* Drops the older record of the same address, or else the last of a full list. */
static void put(record *r)
{
    clp_os_lock(&lock);
    r->next = records;
    records = r;
    record **at = &r->next;
    for (size_t seen = 1; *at && (*at)->program != r->program && seen < MOST_PROGRAMS; seen++)
        at = &(*at)->next;
    record *dropped = *at;
    if (dropped)
        *at = dropped->next;
    clp_os_unlock(&lock);
    release(dropped);
}

void clp_saving_remember(cl_program program, const clp_load *load, clp_lookup *lookup)
{
    record *r = clp_zalloc(1, sizeof *r);
    if (!r)
        return;
    *r = (record){.references = 1,
                  .program = program,
                  .source_key = load->source_key,
                  .fingerprint = fingerprint_of(program, lookup),
                  .context = load->context,
                  .lookup = *lookup};
    *lookup = (clp_lookup){0};
    if (r->lookup.is_hit && !r->lookup.holds_launches &&
        r->lookup.driver->fixes_binary_when_asked && !load->request.spec_constant_count) {
        clp_buf_add(&r->input, load->input.data, load->input.size);
        const char *options =
            load->source.size ? load->source_options.data : load->request.build_options;
        clp_buf_puts(&r->options, options ? options : "");
    }
    put(r);
}

/* The program came from an early binary, which is all that it will ever give. A fresh build finds
 * what the launches compiled, if the driver keeps that. If not, the next start must build anew. */
static bool save_second_build(record *r)
{
    clp_lookup *lookup = &r->lookup;
    if (!clp_policy_shares_launches(lookup->driver)) {
        for (size_t i = 0; i < lookup->keys.count; i++)
            clp_store_remove(&lookup->store, lookup->keys.items[i]);
        return true;
    }
    clpipe_options again = {.struct_size = sizeof again,
                            .data = r->input.data,
                            .size = r->input.size,
                            .build_options = r->options.data,
                            .devices = lookup->ids,
                            .device_count = lookup->keys.count,
                            .cache = CLPIPE_CACHE_OFF};
    clp_load load;
    clp_lookup uncached = {0};
    bool is_read = clp_load_open(&load, r->context, &again) && clp_load_read(&load);
    cl_program second = is_read ? clp_load_program(&load, &uncached) : NULL;
    bool saved = second || clp_fail(&lookup->why_unsaved, "it does not build again");
    if (saved && r->source_key.has_headers &&
        !clp_key_still_holds(clp_buf_span(&r->input), &load.options, lookup->driver,
                             &r->source_key))
        saved = clp_fail(&lookup->why_unsaved, "a header has changed since it was loaded");
    saved = saved && clp_lookup_save(lookup, second, CLP_AFTER_LAUNCHES);
    if (second)
        clp_cl->clReleaseProgram(second);
    clp_lookup_free(&uncached);
    clp_load_close(&load);
    return saved;
}

static bool save(record *r)
{
    clp_lookup *lookup = &r->lookup;
    if (!lookup->is_usable || (lookup->is_hit && lookup->holds_launches))
        return true;
    clp_buf_truncate(&lookup->why_unsaved, 0);
    return r->input.size ? save_second_build(r)
                         : clp_lookup_save(lookup, r->program, CLP_AFTER_LAUNCHES);
}

/* Threads that save one program take turns. */
cl_int clp_saving_save(cl_program program, clp_buf *error)
{
    record *r = retain(program);
    cl_int status = CL_INVALID_PROGRAM;
    if (r) {
        clp_os_lock(&r->lock);
        if (clp_equal(r->fingerprint.hex, fingerprint_of(program, &r->lookup).hex))
            status = save(r) ? CL_SUCCESS : CL_OUT_OF_RESOURCES;
        if (status == CL_OUT_OF_RESOURCES)
            clp_fail(error, "%s; not saved: %s", clp_buf_str(&r->lookup.label),
                     clp_buf_str(&r->lookup.why_unsaved));
        clp_os_unlock(&r->lock);
    }
    if (status == CL_INVALID_PROGRAM)
        clp_fail(error, "cannot save the program: it is not as clpipe loaded it");
    release(r);
    return status;
}
