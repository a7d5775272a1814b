/* What every trial of a kernel shares: the device, the arguments and the reference. */
#include "tune/experiment.h"

#include "common/compiler.h"
#include "common/guard.h"
#include "format/sniff.h"
#include "launch/program.h"
#include "os/os.h"
#include "os/signals.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_TOLERANCE 1e-5

const char *const OUTCOME_NAMES[OUTCOME_COUNT] = {"untried", "right",     "wrong",
                                                  "crashed", "timed out", "failed"};

typedef struct {
    char name[512];
    clp_form_set forms;
    cl_ulong largest_buffer;
    size_t largest_group;
} device_facts;

/* The profile goes to `words`. */
static exit_status ask_device(const void *given, void *answer, clp_buf *words)
{
    options o = *(const options *)given;
    device_facts *facts = answer;
    device_session s;
    clp_list profile = {0};
    o.strict = true;
    exit_status status = session_open(o.device, &s);
    if (status || (status = choose_for_device(&o, s.device, &facts->forms, &profile)))
        return status;
    clp_join_words(&profile, words);
    (void)snprintf(facts->name, sizeof facts->name, "%s (%s %s)", clp_buf_str(&s.device->name),
                   clp_buf_str(&s.device->platform_name), clp_buf_str(&s.device->driver_version));
    clGetDeviceInfo(s.device->id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof(cl_ulong),
                    &facts->largest_buffer, NULL);
    clGetDeviceInfo(s.device->id, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof(size_t),
                    &facts->largest_group, NULL);
    return STATUS_DONE;
}

static exit_status check_request(experiment *e)
{
    const options *o = e->options;
    clp_buf source = {0};
    char *end = NULL;
    e->tolerance = o->tolerance ? strtod(o->tolerance, &end) : DEFAULT_TOLERANCE;
    if (end && (*end || !(e->tolerance >= 0)))
        return fail(STATUS_BAD_USAGE, "--tolerance=%s: expected a number such as 1e-4",
                    o->tolerance);
    if (o->includes.count)
        return fail(STATUS_BAD_USAGE,
                    "the driver's own build is the reference, and it has no -include");
    exit_status status = range_parse(o, &e->range);
    if (!status && !(status = read_input(e->path, &source)) &&
        (clp_equal(e->path, "-") || clp_is_bundle(clp_buf_span(&source)) ||
         clp_sniff_form(clp_buf_span(&source)) != CLP_SOURCE))
        status =
            fail(STATUS_BAD_USAGE,
                 "the driver's own build is the reference, so %s must be a source file", e->path);
    clp_buf_free(&source);
    return status;
}

static exit_status make_room(experiment *e)
{
    bool has_output = false;
    for (size_t i = 0; i < e->arguments.count; i++)
        has_output |= argument_is_output(&e->arguments.items[i]);
    if (!has_output)
        return fail(STATUS_BAD_USAGE,
                    "no argument is out or inout, so nothing could tell a wrong build");
    int error = clp_os_temporary_folder("clpipe", &e->folder);
    if (error)
        return fail(STATUS_BAD_INPUT, "cannot make room for the trials: %s", strerror(error));
    for (size_t i = 0; i < CLP_DRIVER_COUNT; i++)
        if (CLP_DRIVERS[i].own_cache_folder)
            clp_os_set_env(CLP_DRIVERS[i].own_cache_folder, e->folder.data);
    return STATUS_DONE;
}

exit_status experiment_open(const options *o, experiment *e)
{
    *e = (experiment){.options = o, .time_limit = o->time_limit ? (double)o->time_limit : HUGE_VAL};
    if (o->operands.count < 2)
        return fail(STATUS_BAD_USAGE, "a file and a kernel's name are missing; --help shows how");
    e->path = o->operands.items[0];
    e->kernel = o->operands.items[1];
    exit_status status = check_request(e);
    if (status)
        return status;
    if (o->profile && !clp_equal(o->profile, "portable"))
        guard_note_read(o->profile); /* only the child reads it */
    device_facts facts;
    clp_buf words = {0};
    outcome found = trial_in_child((child_work){.function = ask_device,
                                                .given = o,
                                                .answer = &facts,
                                                .answer_size = sizeof facts,
                                                .bytes = &words,
                                                .time_limit = e->time_limit},
                                   &e->device);
    clp_split_words(clp_buf_str(&words), &e->profile);
    clp_buf_free(&words);
    if (found != RIGHT)
        return fail(STATUS_BAD_INPUT, "%s",
                    e->device.size ? e->device.data : "the driver does not start");
    clp_buf_puts(&e->device, facts.name);
    e->forms = facts.forms;
    e->largest_group = facts.largest_group;
    status = arguments_parse(o->operands.items + 2, o->operands.count - 2, facts.largest_buffer,
                             &e->arguments);
    return status ? status : make_room(e);
}

void experiment_close(experiment *e)
{
    if (e->folder.size)
        clp_os_remove_tree(e->folder.data);
    clp_buf_free(&e->expected);
    arguments_free(&e->arguments);
    clp_list_free(&e->profile);
    clp_buf_free(&e->device);
    clp_buf_free(&e->folder);
}

void candidate_free(candidate *c)
{
    clp_list_free(&c->flags);
    clp_buf_free(&c->bundle);
    clp_buf_free(&c->note);
}

static void identify(candidate *c)
{
    clp_bundle bundle;
    clp_buf text = {0};
    if (clp_bundle_read(clp_buf_span(&c->bundle), &bundle, &text) && bundle.count) {
        c->size = bundle.images[0].data.size;
        clp_buf_add(&text, bundle.images[0].data.data, c->size);
    }
    clp_buf_add(&text, c->local, sizeof c->local);
    c->identity = clp_digest_of(clp_buf_span(&text));
    clp_bundle_free(&bundle);
    clp_buf_free(&text);
}

bool experiment_compile(experiment *e, candidate *c)
{
    clp_list flags = {0};
    clp_list_extend(&flags, &e->options->code_flags);
    clp_list_extend(&flags, &c->flags);
    clp_list_add(&flags, "-w");
    if (isfinite(e->time_limit))
        clp_list_addf(&flags, "--time-limit=%.0f", ceil(e->time_limit));
    double start = clp_os_seconds();
    clp_compile_result result = compiler_call((clp_compile_request){.inputs = CLP_LIST_OF(e->path),
                                                                    .profile = &e->profile,
                                                                    .forms = e->forms,
                                                                    .flags = &flags,
                                                                    .is_strict = true});
    c->compile_seconds = clp_os_seconds() - start;
    if (!result.status) {
        clp_buf_add(&c->bundle, result.bytes.data, result.bytes.size);
        identify(c);
    } else if (!clp_os_is_interrupted()) {
        c->outcome = FAILED;
        clp_buf_add(&c->note, result.error.data, strcspn(clp_buf_str(&result.error), "\n"));
    }
    clp_list_free(&flags);
    clp_compile_result_free(&result);
    return !result.status;
}

static exit_status check_signature(experiment *e, const candidate *plain)
{
    clp_bundle bundle;
    clp_signatures all = {0};
    clp_buf ignored = {0};
    launch_range range = e->range;
    if (clp_bundle_read(clp_buf_span(&plain->bundle), &bundle, &ignored) && bundle.count)
        clp_signatures_read(bundle.images[0].kernels, &all);
    const clp_kernel *kernel = clp_signatures_find(&all, e->kernel);
    exit_status status = kernel
                             ? arguments_check(&e->arguments, kernel)
                             : fail(STATUS_BAD_USAGE, "%s has no kernel '%s'", e->path, e->kernel);
    if (!status)
        status = range_fit(&range, kernel);
    e->has_required_group = kernel && *kernel->group_size;
    clp_signatures_free(&all);
    clp_bundle_free(&bundle);
    clp_buf_free(&ignored);
    return status;
}

exit_status experiment_begin(experiment *e, const candidate *plain, candidate *reference)
{
    timings t;
    exit_status status = check_signature(e, plain);
    double start = clp_os_seconds();
    reference->is_reference = true;
    if (!status && !trial_run(e, &reference, 1, 0, &t) && reference->outcome == WRONG)
        return fail(STATUS_BAD_INPUT, "the driver's own build gives other results each time: %s",
                    reference->note.data);
    if (!status && reference->outcome != RIGHT)
        return fail(STATUS_BAD_INPUT, "the driver's own build of %s: %s%s%s", e->path,
                    OUTCOME_NAMES[reference->outcome], reference->note.size ? ": " : "",
                    clp_buf_str(&reference->note));
    e->time_limit =
        fmin(e->time_limit, 2 + 5 * (clp_os_seconds() - start + plain->compile_seconds));
    return status;
}
