/* A unit as its own process sees it: all the state that the stages hand on to each other, and how
 * they report to the user. job.h says what a unit is.
 *
 * The process ends with the unit, so nothing in it is ever freed. */
#ifndef CC_UNIT_H
#define CC_UNIT_H

#include "cc/job/job.h"
#include "cc/job/result.h"

/* Memory that is shared with the parent, which reads it when the process has ended, however that
 * came about. */
typedef struct {
    char stage[16]; /* the name of the stage that is running */
    char bug[256];  /* what a stage said of an internal failure */
    char first_error[256];
    bool input_can_crash; /* LLVM's readers do not survive all damage, and that is no bug of ours */
    bool input_is_valid;  /* SPIR-V that is being read has passed the validator */
    bool may_fall_back;   /* a failure now is in optimised code, so -O0 may get round it */
    bool out_of_memory;
} unit_progress;

/* An #include that Clang followed. */
typedef struct {
    clp_buf includer, header; /* paths */
    unsigned line;            /* in the includer */
} inclusion;

/* What the preprocessor showed of the program's macros. See stages/macros.h. */
typedef struct {
    clp_list seen;      /* the macros that build options define, and that the source looks at */
    clp_list tested;    /* the driver's macros that it looks at, as format/macros.h spells them */
    clp_index answered; /* the macros whose state came from a real driver */
    clp_buf asked;      /* the dialect of the driver that gave all of `tested`, if one did */
    clp_index names;    /* the program's identifiers, on any of which a -D would act */
} unit_macros;

typedef struct {
    unit_request request;
    const compile_options *options; /* the variant's */
    const output_plan *plan;        /* the variant's */
    const char *name;               /* for messages: the first input */
    unit_progress *progress;

    /* These are settled before the first stage. */
    clp_list build;            /* clBuildProgram's options, with -cl-std always among them */
    clp_list common;           /* the same without the variant's macros */
    clp_list of_command;       /* the same without any of the variant's options */
    clp_list arches;           /* the values of --arch that the unit compiles for */
    clp_list profile;          /* what the code may assume: see stages/profile.h */
    bool input_names_language; /* see stages/written_input.h */
    bool has_ir_input;
    /* The unit's target, or SPIR where an input is IR. All inputs must pass arguments alike, so
     * source that links with IR is compiled to SPIR too, and retargeted with it. Raw objects for
     * the target need none of that. */
    const target *read_as;

    /* The read stage fills these. */
    source_files files;
    unit_macros macros;
    inclusion *inclusions; /* noted only for a source image */
    size_t inclusion_count, inclusion_capacity;
    LLVMContextRef context;
    /* Whether LLVM's values have names, which cost time, and which only a person needs. LLVM may be
     * told to make none only while the module has none. */
    bool has_names;

    target_code code;     /* the module, and what the target makes of it */
    clp_buf kernels;      /* their signatures */
    clp_list unused_late; /* the names of the late constants that no kernel uses */
    clp_form_set refused; /* the forms whose refusal has been reported */
    clp_list told;        /* the messages that must not be repeated */
    unit_result *result;
} unit;

/* The optimisation level in force: "0" to "3", "s" or "z". */
const char *unit_level(const code_options *o, bool is_fallback);
/* Whether the unit's level is `level`. */
bool unit_has_level(const unit *u, const char *level);
/* Whether an input is IR for SPIR, as all IR is but a raw object for a GPU. */
bool unit_reads_spir(const unit *u);
/* The language, as the value of -cl-std: "CL1.2" or "CLC++", say. */
const char *unit_standard(const unit *u);
/* Whether -w has turned warnings off. */
bool unit_is_quiet(const unit *u);

/* Prints "PLACE: KIND: TEXT", though only once, and never with -w. */
void unit_tell(unit *u, const char *place, const char *kind, const char *text);
/* Warns that the unit's variant goes without some images. */
void unit_warn_of_lack(const unit *u, const char *lacking, const char *reason);
/* Writes a file for --save-temps. `ending` follows the stem and the variant in its name. */
void unit_save_temp(const unit *u, const char *ending, clp_span data);
/* Gives a copy of the text that lasts as long as the result, and empties `text`. */
const char *unit_keep(unit *u, clp_buf *text);

/* Runs one of the target's steps and calls unit_report, unless no form is left to write. */
exit_status unit_run_step(unit *u, target_step *step);
/* Tells the user what the target has left in `code`: warnings, advice, an error, or refusals of
 * forms. A bundle goes on without a refused form, unless it has no other or --strict is given. */
exit_status unit_report(unit *u, target_status status);
exit_status status_of_target(target_status status);

#endif
