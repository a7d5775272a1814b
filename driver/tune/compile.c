/* Compiles candidates, each under a child process so that several can be waited for. */
#include "common/compiler.h"
#include "os/os.h"
#include "os/signals.h"
#include "tune/experiment.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const experiment *e;
    const subject *s;
    const candidate *c;
} job;

static const char *copy_flag(const job *j)
{
    if (!j->e->is_exact || j->c->is_loose)
        return "--copy=loose";
    return j->e->device.fuses ? "--copy=fused" : "--copy=exact";
}

static clp_list flags_of(const job *j)
{
    clp_list flags = {0};
    const workload *w = &j->s->work;
    if (w->folder)
        workload_add_flags(w, &flags);
    if (j->e->makes_copies)
        clp_list_add(&flags, copy_flag(j));
    clp_list_extend(&flags, &j->e->options->code_flags);
    for (size_t i = 0; i < j->c->flags.count; i++) {
        const char *flag = j->c->flags.items[i], *fact = clp_after(flag, "--assume=");
        if (fact && !strchr(fact, ':'))
            clp_list_addf(&flags, "--assume=%s:%s", w->kernel.name.data, fact);
        else
            clp_list_add(&flags, flag);
    }
    clp_list_add(&flags, "-w");
    if (isfinite(j->s->time_limit))
        clp_list_addf(&flags, "--time-limit=%.0f", ceil(j->s->time_limit));
    return flags;
}

/* The result is the bundle, or the first line of the error. */
static int compile(void *given, void *seconds, clp_buf *result)
{
    const job *j = given;
    clp_list flags = flags_of(j);
    double start = clp_os_seconds();
    clp_compile_result made =
        compiler_call((clp_compile_request){.inputs = CLP_LIST_OF(j->s->work.path.data),
                                            .profile = &j->s->profile,
                                            .forms = j->e->device.forms,
                                            .build_options = &j->s->work.build,
                                            .flags = &flags,
                                            .is_strict = true});
    *(double *)seconds = clp_os_seconds() - start;
    if (made.status)
        clp_buf_add(result, made.error.data, strcspn(clp_buf_str(&made.error), "\n"));
    else
        clp_buf_add(result, made.bytes.data, made.bytes.size);
    int status = (int)made.status;
    clp_compile_result_free(&made);
    clp_list_free(&flags);
    return status;
}

/* A macro may change the launch, even where the module stays the same. */
static void identify(const experiment *e, const subject *s, candidate *c)
{
    clp_launch launch;
    clp_buf sizes = {0};
    clp_launch_copy(&s->work.kernel.samples[0].launch, &launch);
    if (c->outcome != FAILED && workload_size(&s->work, e->options, &c->flags, &launch))
        c->outcome = FAILED;
    clp_launch_write(&launch, &sizes);
    candidate_identify(c, clp_buf_span(&sizes));
    clp_launch_free(&launch);
    clp_buf_free(&sizes);
}

static void take_result(clp_child *child, candidate *c)
{
    bool is_done = child->state == CLP_CHILD_DONE && !child->code;
    clp_buf_add(is_done ? &c->bundle : &c->note, child->result.data, child->result.size);
    c->outcome = is_done ? UNTRIED : FAILED;
    c->compile_seconds = *(const double *)child->shared;
    clp_child_free(child);
}

void candidates_compile(const experiment *e, const subject *s, candidate *all, size_t count)
{
    clp_child *children = clp_zalloc(count, sizeof *children), *ended;
    size_t next = 0, running = 0;
    int error = 0;
    while ((!error || error == EINTR) && !clp_os_is_interrupted() && (next < count || running)) {
        if (next < count && (all[next].is_drivers || all[next].bundle.size)) {
            next++;
        } else if (next < count && running < clp_os_cores()) {
            error = clp_child_start(&(clp_child_request){.function = compile,
                                                         .user = &(job){e, s, &all[next]},
                                                         .shared_size = sizeof(double)},
                                    &children[next]);
            next++;
            running++;
        } else if (!(error = clp_child_wait(children, count, &ended))) {
            take_result(ended, &all[ended - children]);
            running--;
        }
    }
    for (size_t i = 0; i < count; i++) {
        clp_child_free(&children[i]);
        if (!all[i].is_drivers && !all[i].bundle.size)
            all[i].outcome = FAILED;
        if (all[i].outcome == FAILED && !all[i].note.size)
            clp_buf_printf(&all[i].note, "the compiler did not run: %s", strerror(error));
        identify(e, s, &all[i]);
    }
    free(children);
}
