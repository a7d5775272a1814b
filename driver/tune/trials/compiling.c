#include "tune/trials/compiling.h"

#include "common/compiler.h"
#include "os/os.h"
#include "os/signals.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const experiment *e;
    const subject *s;
    const candidate *c;
} compile_task;

/* Tells the compiler how a copy must treat floats. */
static const char *copy_flag(const compile_task *task)
{
    if (!task->e->is_exact || task->c->is_loose)
        return "--copy=loose";
    return task->e->device.fuses ? "--copy=fused" : "--copy=exact";
}

static clp_list flags_of(const compile_task *task)
{
    clp_list flags = {0};
    const subject *s = task->s;
    if (s->work.folder)
        workload_add_flags(&s->work, &flags);
    else if (task->e->is_for_search)
        clp_list_add(&flags, "--effects");
    if (task->e->makes_copies)
        clp_list_add(&flags, copy_flag(task));
    clp_list_extend(&flags, &task->e->options->code.flags);
    candidate_add_flags(task->c, true, &flags);
    clp_list_add(&flags, "-w");
    if (isfinite(s->time_limit))
        clp_list_addf(&flags, "--time-limit=%.0f", ceil(s->time_limit));
    return flags;
}

clp_compile_result candidate_call_compiler(const experiment *e, const subject *s,
                                           const candidate *c)
{
    const workload *w = &s->work;
    clp_list flags = flags_of(&(compile_task){e, s, c});
    clp_form form = clp_flags_take_form(&flags);
    if (form == CLP_NO_FORM)
        form = s->form;
    clp_compile_result made =
        compiler_call((clp_compile_request){.inputs = CLP_LIST_OF(w->path.data),
                                            .profile = &s->profile,
                                            .forms = CLP_FORM_BIT(form),
                                            .build_options = &w->build,
                                            .flags = &flags,
                                            .is_strict = true});
    clp_list_free(&flags);
    return made;
}

/* Runs in the child. The result is the bundle, or the first line of the error. */
static int compile_in_child(void *given_task, void *shared_seconds, clp_buf *result)
{
    const compile_task *task = given_task;
    double start = clp_os_seconds();
    clp_compile_result made = candidate_call_compiler(task->e, task->s, task->c);
    *(double *)shared_seconds = clp_os_seconds() - start;
    if (made.status)
        clp_buf_add(result, made.error.data, strcspn(clp_buf_str(&made.error), "\n"));
    else
        clp_buf_add(result, made.bytes.data, made.bytes.size);
    int status = (int)made.status;
    clp_compile_result_free(&made);
    return status;
}

static int start_child(compile_task task, clp_child *child)
{
    clp_child_request request = {
        .function = compile_in_child, .user = &task, .shared_size = sizeof(double)};
    return clp_child_fork(&request, child);
}

static void take_result(clp_child *child, candidate *c)
{
    bool is_done = child->state == CLP_CHILD_DONE && child->code == 0;
    clp_buf_add(is_done ? &c->bundle : &c->note, child->result.data, child->result.size);
    c->outcome = is_done ? UNTRIED : FAILED;
    c->compile_seconds = *(const double *)child->shared;
    clp_child_free(child);
}

static bool lacks_code(const candidate *c)
{
    return !c->is_drivers && !c->bundle.size;
}

/* Stops early at Ctrl-C, or with an errno value when the system fails. */
static int compile_all(const experiment *e, const subject *s, candidate *all, size_t count)
{
    clp_child *children = clp_zalloc(count, sizeof *children); /* one for each candidate */
    size_t next = 0, running = 0;
    int error = 0;
    while ((!error || error == EINTR) && !clp_os_is_interrupted() && (next < count || running)) {
        if (next < count && !lacks_code(&all[next])) {
            next++;
        } else if (next < count && running < clp_os_cores()) {
            error = start_child((compile_task){e, s, &all[next]}, &children[next]);
            next++;
            running++;
        } else {
            clp_child *ended;
            error = clp_child_wait(children, count, &ended);
            if (error)
                continue;
            take_result(ended, &all[ended - children]);
            running--;
        }
    }
    for (size_t i = 0; i < count; i++)
        clp_child_free(&children[i]);
    free(children);
    return error;
}

/* Typed sizes may use the candidate's macros, so its launch is part of what it is. */
static void identify(const experiment *e, const subject *s, candidate *c)
{
    clp_launch launch;
    clp_buf sizes = {0};
    clp_launch_copy(subject_first_launch(s), &launch);
    if (c->outcome != FAILED &&
        workload_size(&s->work, e->options, &c->pipeline, &launch) != STATUS_DONE)
        c->outcome = FAILED;
    clp_launch_write(&launch, &sizes);
    candidate_identify(c, clp_buf_span(&sizes));
    clp_launch_free(&launch);
    clp_buf_free(&sizes);
}

/* The compiler leaves a kernel alone that would grow too much, whatever --coarsen says. */
static void check_coarsening(const subject *s, candidate *c)
{
    clp_launch_change made = candidate_launch_change(c, s->work.kernel.name.data);
    if (c->outcome == FAILED || !clp_divides_launch(&c->change) || clp_divides_launch(&made))
        return;
    c->outcome = FAILED;
    clp_buf_puts(&c->note, "the compiler did not coarsen it");
}

void candidates_compile(const experiment *e, const subject *s, candidate *all, size_t count)
{
    int error = compile_all(e, s, all, count);
    for (candidate *c = all; c < all + count; c++) {
        if (lacks_code(c))
            c->outcome = FAILED;
        if (c->outcome == FAILED && !c->note.size)
            clp_buf_printf(&c->note, "the compiler did not run: %s", strerror(error));
        check_coarsening(s, c);
        identify(e, s, c);
    }
}
