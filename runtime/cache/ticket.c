#include "cache/ticket.h"

#include "base/hash.h"
#include "cache/key.h"
#include "cache/probe.h"
#include "os/os.h"

#include <stdlib.h>
#include <string.h>

/* OpenCL does not promise argument names from a binary. PoCL keeps them, and Intel does not. */
static bool keeps_argument_info(const clp_load *load)
{
    return load->knows_arguments || !clp_list_has(&load->options, "-cl-kernel-arg-info") ||
           clp_equal(load->devices[0].driver, "pocl");
}

static bool make_keys(clp_ticket *t, const clp_load *load, clp_span identity)
{
    clp_buf text = {0};
    clp_key_add(&text, "program", identity);
    clp_key_add_options(&text, &load->options);
    const char *spelled = load->request.build_options;
    if (spelled && strpbrk(spelled, "\"\\")) /* drivers differ in how they read quotes */
        clp_key_add(&text, "spelling", clp_span_of(spelled));
    for (size_t i = 0; i < load->request.spec_constant_count; i++) {
        const clpipe_spec_constant *c = &load->request.spec_constants[i];
        clp_buf_printf(&text, "%u ", c->id);
        clp_key_add(&text, "constant", (clp_span){c->value, c->value ? c->size : 0});
    }
    bool ok = clp_key_add_environment(&text, &t->why);
    for (size_t i = 0, common = text.size; i < load->device_count; i++) {
        clp_buf_truncate(&text, common);
        clp_key_add(&text, "device", clp_buf_span(&load->devices[i].identity));
        clp_key_add(&text, "extensions", clp_buf_span(&load->devices[i].extensions));
        clp_list_add(&t->keys, clp_digest_of(clp_buf_span(&text)).hex);
        clp_list_add(&t->device_names, clp_buf_str(&load->devices[i].name));
    }
    ok = ok && !text.failed && !t->keys.failed && !t->device_names.failed;
    clp_buf_free(&text);
    return ok;
}

void clp_ticket_open(clp_ticket *t, const clp_load *load, const clp_span *identity)
{
    clp_store_open(load->request.cache_folder, &t->store);
    clp_buf_puts(&t->label, load->request.path ? load->request.path : "a program in memory");
    t->driver = load->devices[0].driver;
    if (!t->store.is_on || load->request.cache == CLPIPE_CACHE_OFF) {
        clp_buf_truncate(&t->why, 0);
        clp_buf_puts(&t->why, "the cache is off");
    } else if (identity && !keeps_argument_info(load)) {
        clp_buf_puts(&t->why, "this driver's binaries may lack what -cl-kernel-arg-info asks for");
    } else if (identity && (t->ids = clp_zalloc(load->device_count, sizeof(cl_device_id)))) {
        memcpy(t->ids, load->ids, load->device_count * sizeof(cl_device_id));
        t->is_usable = make_keys(t, load, *identity);
    }
}

void clp_ticket_free(clp_ticket *t)
{
    clp_store_close(&t->store);
    free(t->ids);
    clp_list_free(&t->keys);
    clp_list_free(&t->device_names);
    clp_buf *texts[] = {&t->why, &t->label, &t->options, &t->log, &t->kernels, &t->probe};
    for (size_t i = 0; i < CLP_COUNT(texts); i++)
        clp_buf_free(texts[i]);
    *t = (clp_ticket){0};
}

static cl_program build_entry(clp_ticket *t, clp_load *load, const clp_entry *entry,
                              const clp_span *data)
{
    clp_form form = clp_form_named(clp_span_of(entry->form));
    clp_attempt attempt = {
        .form = CLP_NATIVE, .data = data, .options = entry->options, .expects_kernels = true};
    cl_program program = form < CLP_FORM_COUNT ? clp_build(load, &attempt) : NULL;
    if (!program) {
        clp_fail(&t->why, "the driver refused the entry");
        return NULL;
    }
    load->form = form;
    load->image = (size_t)entry->image;
    clp_buf_truncate(&load->build_log, 0);
    clp_buf_puts(&load->build_log, entry->log);
    clp_ticket_built(t, load, entry->options, (double)entry->microseconds * 1e-6);
    clp_buf_puts(&t->kernels, entry->kernels);
    t->is_hit = true;
    t->is_late = entry->is_late;
    return program;
}

cl_program clp_ticket_find(clp_ticket *t, clp_load *load)
{
    size_t count = t->is_usable ? t->keys.count : 0, found = 0;
    clp_buf *files = clp_zalloc(count, sizeof *files);
    clp_span *data = clp_zalloc(count, sizeof *data);
    clp_entry first = {0}, entry;
    for (; files && data && found < count; found++) {
        if (!clp_store_get(&t->store, t->keys.items[found], &entry, &files[found], &t->why))
            break;
        first = found ? first : entry;
        if (entry.image != first.image &&
            !clp_fail(&t->why, "the devices have entries of different images"))
            break;
        data[found] = entry.data;
    }
    cl_program program = count && found == count ? build_entry(t, load, &first, data) : NULL;
    for (size_t i = 0; files && i < count; i++)
        clp_buf_free(&files[i]);
    free(files);
    free(data);
    return program;
}

void clp_ticket_built(clp_ticket *t, const clp_load *load, const char *options, double seconds)
{
    const char *plain = clp_after(options, CLP_SPIR_OPTIONS);
    t->form = load->form;
    t->image = load->image;
    t->build_seconds = seconds;
    clp_buf_puts(&t->options, plain ? plain : options);
    clp_buf_puts(&t->log, clp_buf_str(&load->build_log));
    t->is_usable &= !t->options.failed && !t->log.failed;
}

static bool save_for_device(clp_ticket *t, cl_program program, size_t index, bool is_late,
                            clp_buf *reason)
{
    clp_buf binary = {0};
    cl_int error = clp_program_binary(program, t->ids[index], &binary);
    clp_entry entry = {
        .key = t->keys.items[index],
        .label = t->label.data,
        .device = t->device_names.items[index],
        .form = CLP_FORMS[t->form].name,
        .options = t->options.data,
        .log = t->log.data,
        .kernels = t->kernels.data,
        .image = t->image,
        .microseconds = (uint64_t)(t->build_seconds * 1e6),
        .is_late = is_late,
        .data = clp_buf_span(&binary),
    };
    bool saved = error
                     ? clp_fail(reason, "the driver gave %s for its binary", clp_error_name(error))
                     : clp_store_put(&t->store, &entry, reason);
    clp_buf_free(&binary);
    return saved;
}

static bool passes_probe(clp_ticket *t, cl_program program, clp_buf *reason)
{
    if (t->probe.failed ||
        (t->probe.size && !clp_probe_passes(clp_buf_span(&t->probe), program, t->ids, t->keys.count,
                                            t->options.data)))
        return clp_fail(reason, "it includes a header that only the driver finds");
    clp_buf_free(&t->probe);
    return true;
}

bool clp_ticket_save(clp_ticket *t, cl_program program, bool is_late)
{
    if (!t->is_usable)
        return false;
    clp_buf reason = {0};
    bool ok = clp_store_prepare(&t->store, &reason) && passes_probe(t, program, &reason);
    for (size_t i = 0; ok && i < t->keys.count; i++)
        ok = save_for_device(t, program, i, is_late, &reason);
    if (!ok)
        clp_buf_printf(&t->why, "; not saved: %s", clp_buf_str(&reason));
    clp_buf_free(&reason);
    t->is_saved |= ok;
    t->is_late |= ok && is_late;
    return ok;
}

void clp_ticket_log(const clp_ticket *t, const char *outcome, double seconds)
{
    const char *wanted = clp_os_env("CLPIPE_LOG");
    if (!wanted || clp_equal(wanted, "0"))
        return;
    clp_buf line = {0};
    clp_buf_printf(&line, "clpipe: %s: ", clp_buf_str(&t->label));
    if (t->is_hit)
        clp_buf_puts(&line, "hit");
    else
        clp_buf_printf(&line, "miss (%s), %s%s", clp_buf_str(&t->why), outcome,
                       t->is_saved ? ", saved" : "");
    clp_buf_printf(&line, ", %.1f ms\n", seconds * 1e3);
    clp_os_write_stream(CLP_STANDARD_ERROR, clp_buf_span(&line));
    clp_buf_free(&line);
}
