/* A *workload* is what `run` and `tune` work on: a kernel, its program, and launches of it.
 *
 * It is either *typed*, with one launch that the command line spells out, or *recorded*, with the
 * launches that a recording kept. Both become the same type, so that the callers need not care.
 * They call each of these in turn, and a step does nothing for a workload that does not need it:
 *
 *     workload_open    finds the program and the kernel
 *     workload_parse   makes the arguments of a typed launch
 *     workload_load    reads the memory of recorded launches
 *     workload_size    sets a launch's sizes
 *     workload_fit     holds the arguments against the built kernel's signature */
#ifndef LAUNCH_WORKLOAD_H
#define LAUNCH_WORKLOAD_H

#include "format/recording.h"
#include "format/signature.h"
#include "options/options.h"

typedef struct {
    const char *folder;  /* of the recording; NULL for a typed workload */
    clp_buf path;        /* of the program */
    clp_list build;      /* the application's build options */
    clp_recorded kernel; /* with its launches; the one that stands for the most time is first */
    clp_buf *contents;   /* the memory that the launches' blocks borrow */
    size_t content_count;
} workload;

/* Whether the first operand is a folder, and so must be a recording. */
bool names_recording(const launch_options *o);
/* Fails if nothing has the first operand's name. Without this check, a mistyped recording would be
 * taken for a file, and the complaint would be that --global is missing. */
exit_status check_first_operand(const launch_options *o);

/* Takes the operands FILE KERNEL, or DIR KERNEL. Free the workload even after a failure. */
exit_status workload_open(const launch_options *o, workload *w);
/* The same for a kernel of a recording that is open. The workload has copies of its launches. */
exit_status workload_of_recorded(const char *folder, const clp_recorded *kernel, workload *w);
/* Fails if a recorded program's source or options no longer have the digest that names them. */
exit_status workload_check_unedited(const workload *w);
/* Parses the operands that follow the kernel. No buffer may have more than `largest` bytes. */
exit_status workload_parse(workload *w, const launch_options *o, uint64_t largest);
/* Reads the memory of the first `count` launches. */
exit_status workload_load(workload *w, size_t count);
/* Frees that memory, until the next workload_load. */
void workload_unload(workload *w);

/* Adds the flags that a recorded kernel is compiled with, beside its build options: the compiler
 * keeps just that kernel, and says which of its arguments it writes. */
void workload_add_flags(const workload *w, clp_list *flags);
/* Appends the options for the driver's own build: the application's, those of `o`, and `flags`. */
void workload_format_options(const workload *w, const launch_options *o, const clp_list *flags,
                             clp_buf *out);
/* Gives `launch` the sizes that the command line has. They may use the macros of those same
 * options, of which the later override the earlier. */
exit_status workload_size(const workload *w, const launch_options *o, const clp_list *flags,
                          clp_launch *launch);
/* Checks typed arguments, and gives recorded ones names and types. `signature` may be NULL. */
exit_status workload_fit(workload *w, const clp_kernel *signature);
void workload_free(workload *w);

#endif
