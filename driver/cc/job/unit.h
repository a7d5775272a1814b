/* The unit in hand, in the process that compiles it. */
#ifndef CC_UNIT_H
#define CC_UNIT_H

#include "cc/job/job.h"
#include "cc/job/result.h"

/* Shared with the parent, which reads it when the process has ended, however that came about. */
typedef struct {
    char stage[16];
    char bug[256];        /* what a stage said of an internal failure */
    bool input_can_crash; /* LLVM's readers do not survive all damage, and that is no bug of ours */
    bool may_fall_back;   /* the stage failed, if it did, on what the optimiser left */
    bool out_of_memory;
} unit_progress;

typedef struct {
    unit_request request;
    const compile_options *options; /* the job's */
    const char *name;               /* in messages: the first input */
    unit_progress *progress;

    source_files files;
    clp_list build;       /* clBuildProgram's options, with -cl-std always among them */
    clp_list common;      /* those of them that are the command's, and not the variant's */
    clp_list seen_macros; /* of those that options set, the ones that the source looks at */
    clp_list tested;      /* the driver's macros that it looks at, as format/macros.h spells them */
    clp_index answered;   /* the macros that it got from a real driver */
    clp_buf asked;        /* the dialect of the driver that gave all of `tested`, if one did */
    clp_index names;      /* its identifiers */
    clp_list arches;      /* those of --arch that it compiles for */
    clp_list profile;     /* what the code may assume */
    clp_list inclusions;  /* "LINE:INCLUDER" and then the header, for each #include followed */
    clp_list told;        /* the messages that must not be repeated */
    /* Names of values cost time, and only a person needs them. LLVM may be told to make none only
     * while the module has none. */
    bool has_names;
    clp_buf kernels; /* their signatures */
    /* The unit's target, or SPIR where an input is IR. All inputs must pass arguments alike, so
     * source that links with IR is compiled to SPIR too, and retargeted with it. */
    const target *read_as;
    bool has_ir_input;
    LLVMContextRef context; /* that the inputs are read into */
    target_code code;
    clp_form_set refused;

    unit_result *result;
} unit;

/* The optimisation level in force: "0" to "3", "s" or "z". */
const char *unit_level(const compile_options *o, bool is_fallback);
/* Prints "PLACE: KIND: TEXT", though only once, and never with -w. */
void unit_tell(unit *u, const char *place, const char *kind, const char *text);
void unit_save_temp(const unit *u, const char *ending, clp_span data);
/* Gives a copy of the text that lasts as long as the result, and empties `text`. */
const char *unit_keep(unit *u, clp_buf *text);
/* Runs one of the target's steps, and tells the user what it reports. A bundle goes on without a
 * form that is refused, unless it has no other or --strict is given. */
exit_status unit_run_step(unit *u, target_step *step);
/* The part of that which follows the step. */
exit_status unit_report(unit *u, target_status status);
exit_status status_of_target(target_status status);

#endif
