/* The command line. option_table.c defines every option once; parsing and --help come from it. */
#ifndef DRIVER_OPTIONS_H
#define DRIVER_OPTIONS_H

#include "common/message.h"
#include "format/late.h"

#define UNSET UINT64_MAX

/* Strings are NULL and numbers UNSET until given, but for the defaults in options_parse. */
typedef struct {
    clp_list operands; /* what is not an option */
    size_t operands_after_dashes;
    clp_list words;      /* the command line with response files expanded; strings point into it */
    clp_list code_flags; /* the options of the groups in CODE_GROUPS, one word each */
    clp_list output_flags; /* those of GROUP_OUTPUT */

    const char *output, *stop_after, *out_dir, *language, *depfile, *depfile_output, *symbol,
        *library_for;
    clp_list emit, dep_targets, was_read, will_write;
    bool syntax_only, text, object, preprocess, write_deps, phony_deps, absolute_deps, bundle,
        describe, effects;

    const char *copy;
    uint64_t jobs;

    clp_list build; /* clBuildProgram's options, as clp_options_parse gives them */
    clp_list includes, kernels, variants, late;
    uint64_t bracket_depth;
    bool no_strict_aliasing;

    const char *level, *passes;
    clp_list disabled, plugins, llvm, facts;
    uint64_t unroll_threshold, pragma_unroll_threshold, unroll_max_count, inline_threshold;
    bool no_unrolling, strip, debug;

    const char *profile, *device, *spirv_version, *address_bits, *profile_words;
    const char *asked; /* the driver that gave `driver_macros` */
    clp_list extensions, arches, driver_macros;
    bool list_targets;

    bool strict, verbose, save_temps, time_report, print_pipeline, list_passes, bundle_by_default;
    uint64_t time_limit, memory_limit, bisect_limit;
    const char *remarks_passed, *remarks_missed;
    bool stats, print_changed;

    const char *global, *local, *offset, *save, *extract;
    uint64_t repeat, print, budget;
    const char *tolerance;
    clp_list compare, vary;
    const char *manual, *flags, *capture, *bundles, *record;
    uint64_t record_limit;
    bool loose_maths, quiet, json, help, version;
} options;

typedef enum {
    GROUP_OUTPUT = 1 << 0,
    GROUP_SOURCE = 1 << 1,
    GROUP_PIPELINE = 1 << 2,
    GROUP_TARGET = 1 << 3,
    GROUP_JOB = 1 << 4,
    GROUP_DEVICE = 1 << 5,
    GROUP_LAUNCH = 1 << 6,
    GROUP_JSON = 1 << 7,
    GROUP_INSPECT = 1 << 8,
    GROUP_EXEC = 1 << 9,
    GROUP_RUN = 1 << 10,
    GROUP_TUNE = 1 << 11,
    GROUP_FOR_DRIVER = 1 << 14, /* -g and the levels, where no compile takes them for its own */
    GROUP_GENERAL = 1 << 15,
    CODE_GROUPS = GROUP_SOURCE | GROUP_PIPELINE | GROUP_TARGET | GROUP_JOB,
    COMPILE_GROUPS = GROUP_OUTPUT | CODE_GROUPS | GROUP_DEVICE,
} option_group;

typedef enum {
    OPTION_FLAG,      /* bool */
    OPTION_CHOICE,    /* const char *: what follows the name's first two characters */
    OPTION_TEXT,      /* const char * */
    OPTION_LIST,      /* clp_list, a value each time */
    OPTION_COMMAS,    /* clp_list, split at commas */
    OPTION_COUNT,     /* uint64_t */
    OPTION_SIZE,      /* uint64_t, with K, M or G */
    OPTION_BUILD,     /* the whole option goes to `build` */
    OPTION_FORWARDED, /* no field: a target reads it from `code_flags` */
} option_kind;

typedef struct {
    /* One that takes a value ends in '=', or else takes it joined or as the next word. */
    const char *name;
    const char *value; /* its name in --help, or NULL when there is none */
    option_kind kind;
    option_group group;
    size_t offset;
    const char *help; /* NULL hides the option */
} option_spec;

/* Every option, with the build options of source/option_table.h. The last row has no name. */
const option_spec *option_table(void);
/* The heading of a group in --help. */
const char *option_group_title(option_group group);

/* Takes the options of `groups`. What follows "--" is operands. */
exit_status options_parse(char *const *args, unsigned groups, options *out);
/* Checks `text`, the value of the option `name`, as compile options, and adds them to `code_flags`.
 */
exit_status options_parse_flags(const char *name, const char *text, clp_list *code_flags);
/* The constants of --late, which options_parse has checked. They borrow from `o`. */
clp_late_set options_late(const options *o);
/* Appends an #include for each -include. */
void options_write_includes(const options *o, clp_buf *out);
void options_free(options *o);

#endif
