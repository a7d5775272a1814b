/* What `run` and `tune` work on: a kernel with its program and its launches, typed or recorded. */
#ifndef LAUNCH_WORKLOAD_H
#define LAUNCH_WORKLOAD_H

#include "format/recording.h"
#include "format/signature.h"
#include "options/options.h"

typedef struct {
    const char *folder;  /* of the recording; NULL where the launch was typed */
    clp_buf path;        /* of the program */
    clp_list build;      /* the application's build options */
    clp_recorded kernel; /* its launches, with the one that stands for most time first */
    clp_buf *contents;   /* what their blocks borrow */
    size_t content_count;
} workload;

/* Whether the first operand is a folder, and so must be a recording. */
bool names_recording(const launch_options *o);
/* Fails if nothing has that name, lest a mistyped recording be taken for a file that lacks sizes.
 */
exit_status check_first_operand(const launch_options *o);

/* From the operands: FILE KERNEL, or DIR KERNEL. Free it even after failure, as with the next. */
exit_status workload_open(const launch_options *o, workload *w);
/* Copies what it needs of `kernel`. */
exit_status workload_of_recorded(const char *folder, const clp_recorded *kernel, workload *w);
/* Fails if a recorded program's source or options are not those that it is named after. */
exit_status workload_check_unedited(const workload *w);
/* Reads the typed arguments, unless it is recorded. No buffer may have more than `largest` bytes.
 */
exit_status workload_parse(workload *w, const launch_options *o, uint64_t largest);
/* Reads the recorded memory of the first `count` launches, unless it is typed. */
exit_status workload_load(workload *w, size_t count);
void workload_unload(workload *w);

/* Adds what a recorded kernel is compiled with, beside its build options. */
void workload_add_flags(const workload *w, clp_list *flags);
/* The options for the driver's own build: the application's, those of `o`, and `flags`. */
void workload_format_options(const workload *w, const launch_options *o, const clp_list *flags,
                             clp_buf *out);
/* Sets the sizes that the command line gives, with the macros of `o` and then those of `flags`. */
exit_status workload_size(const workload *w, const launch_options *o, const clp_list *flags,
                          clp_launch *launch);
/* Checks the arguments against the signature, which may be NULL, and describes recorded ones. */
exit_status workload_fit(workload *w, const clp_kernel *signature);
void workload_free(workload *w);

#endif
