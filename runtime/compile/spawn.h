/* The one way to the compiler, for the library, the layer and the commands.
 *
 * A driver brings its own LLVM, which clashes with ours, so the compiler is a process of its own:
 * clpipe-cc. A request becomes its arguments, and its output, log and report (report.h) become the
 * result. A crash of the compiler is then only a status. */
#ifndef CLP_COMPILE_H
#define CLP_COMPILE_H

#include "device/device.h"

typedef enum {
    CLP_MAKE_BUNDLE,
    CLP_MAKE_OBJECT,      /* one bare image, to link later */
    CLP_MAKE_RAW_OBJECT,  /* for a link by the same compiler to the same forms, and not optimised */
    CLP_MAKE_DESCRIPTION, /* the input unchanged, in a bundle that has its signatures and needs */
    CLP_MAKE_FILES,       /* the outputs that `flags` name */
    /* A bundle unless `flags` ask for a form. They may be any of the command's, which is therefore
     * what runs, and it may be the one on PATH. */
    CLP_MAKE_AS_COMMAND,
    CLP_PRINT_PIPELINE,
    CLP_PRINT_PASSES,
    CLP_PRINT_TARGETS,
    CLP_PRINT_VERSION,
} clp_compile_goal;

/* All is borrowed, and any field may be left zero. */
typedef struct {
    clp_compile_goal goal;
    const clp_list *inputs;   /* paths; "-" is this process's standard input */
    const clp_span *source;   /* or else OpenCL C, */
    const clp_span *module;   /* or else SPIR-V */
    const clp_device *device; /* what the code may assume, */
    const clp_list *profile;  /* or the same from clp_profile_compiler_args */
    clp_form_set forms;
    const clp_list *build_options, *flags;
    const char *output; /* a file to write, in place of the result's bytes */
    bool is_strict;
    bool looks_on_path; /* the compiler may be that of the command on PATH */
    bool shows_log;     /* the log goes to standard error, and not into the result */
} clp_compile_request;

/* The first four are the compiler's exit statuses. */
typedef enum {
    CLP_COMPILE_DONE,
    CLP_COMPILE_BAD_INPUT,
    CLP_COMPILE_BAD_FLAGS,
    CLP_COMPILE_INTERNAL,
    CLP_COMPILE_CRASHED,
    CLP_COMPILE_INTERRUPTED,
    CLP_COMPILE_NO_COMPILER,
    CLP_COMPILE_NO_MEMORY,
} clp_compile_status;

typedef struct {
    clp_compile_status status;
    clp_buf bytes; /* empty after a failure */
    clp_buf log;
    clp_buf error;    /* after a failure, its cause in short */
    bool was_stopped; /* what looks like a crash came from outside: a signal or a limit */
    clp_list files_read;
} clp_compile_result;

/* Runs the compiler in a process of its own. Free the result whatever its status. */
clp_compile_result clp_compile(const clp_compile_request *request);
/* For a command: runs it in place of this process, and returns only when that fails. */
clp_compile_result clp_compile_in_place(const clp_compile_request *request);
void clp_compile_result_free(clp_compile_result *result);

/* The flags of a compile for one device may name its form with --emit, where a request has `forms`.
 * Takes each such flag out, and gives the form of the last, or CLP_NO_FORM. */
clp_form clp_flags_take_form(clp_list *flags);

bool clp_compiler_is_installed(void);
/* Whether it is installed, and was built with the SPIR-V translator. This starts no process. */
bool clp_compiler_reads_spirv(void);
/* Appends text that changes with the compiler and with the request, but for its source or
 * its module. */
bool clp_compile_identity(const clp_compile_request *request, clp_buf *out);

#endif
