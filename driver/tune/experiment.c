/* What every trial of a kernel shares: the device, the arguments and the reference. */
#include "tune/experiment.h"

#include "common/compiler.h"
#include "format/sniff.h"
#include "launch/program.h"
#include "os/os.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define DEFAULT_TOLERANCE 1e-5

const char *const OUTCOME_NAMES[OUTCOME_COUNT] = {"untried", "right",     "wrong",
                                                  "crashed", "timed out", "failed"};

typedef struct {
    char name[512], target[1 << 16];
    cl_ulong largest_buffer;
    size_t largest_group;
} device_facts;

static exit_status ask_device(const void *given, void *shared)
{
    options o = *(const options *)given;
    device_facts *facts = shared;
    device_session s;
    clp_list args = {0};
    clp_buf text = {0};
    o.strict = true;
    exit_status status = session_open(o.device, &s);
    if (status || (status = add_device_form(&o, s.device, &args)))
        return status;
    clp_join_words(&args, &text);
    (void)snprintf(facts->target, sizeof facts->target, "%s", text.data);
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
    for (size_t i = 0; i < e->arguments.count; i++)
        e->expected_size +=
            argument_is_output(&e->arguments.items[i]) ? e->arguments.items[i].size : 0;
    if (!e->expected_size)
        return fail(STATUS_BAD_USAGE,
                    "no argument is out or inout, so nothing could tell a wrong build");
    e->expected =
        mmap(NULL, e->expected_size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    int error = clp_os_temporary_folder("clpipe", &e->folder);
    if (error || e->expected == MAP_FAILED)
        return fail(STATUS_BAD_INPUT, "cannot make room for the trials: %s",
                    error ? strerror(error) : "out of memory");
    setenv("POCL_CACHE_DIR", e->folder.data, 1);
    setenv("CUDA_CACHE_PATH", e->folder.data, 1);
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
    static device_facts facts;
    if (trial_in_child(ask_device, o, &facts, sizeof facts, e->time_limit, &e->device) != RIGHT)
        return fail(STATUS_BAD_INPUT, "%s",
                    e->device.size ? e->device.data : "the driver does not start");
    clp_buf_puts(&e->device, facts.name);
    clp_split_words(facts.target, &e->target);
    e->largest_group = facts.largest_group;
    status = arguments_parse(o->operands.items + 2, o->operands.count - 2, facts.largest_buffer,
                             &e->arguments);
    return status ? status : make_room(e);
}

void experiment_close(experiment *e)
{
    if (e->folder.size)
        clp_os_remove_tree(e->folder.data);
    if (e->expected && e->expected != MAP_FAILED)
        munmap(e->expected, e->expected_size);
    arguments_free(&e->arguments);
    clp_list_free(&e->target);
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
    clp_list args = {0};
    clp_buf messages = {0};
    clp_list_extend(&args, &e->target);
    clp_list_extend(&args, &e->options->code_flags);
    clp_list_extend(&args, &c->flags);
    if (isfinite(e->time_limit))
        clp_list_addf(&args, "--time-limit=%.0f", ceil(e->time_limit));
    clp_list_split(&args, "--strict -w --bundle -o- --", " ");
    clp_list_add(&args, e->path);
    double start = clp_os_seconds();
    bool ok = !compiler_run(&args, &c->bundle, &messages);
    c->compile_seconds = clp_os_seconds() - start;
    if (ok) {
        identify(c);
    } else if (!trial_is_interrupted()) {
        const char *text = clp_buf_str(&messages), *own = clp_after(text, "clpipe: error: ");
        c->outcome = FAILED;
        clp_buf_add(&c->note, own ? own : text, strcspn(own ? own : text, "\n"));
    }
    clp_list_free(&args);
    clp_buf_free(&messages);
    return ok;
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
