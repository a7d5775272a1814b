/* The options of each command, as a type with just what that command needs. option_table.c names
 * the field of each option, and has its help.
 *
 * Strings are NULL and numbers UNSET unless they were given or a default is named here. All of it
 * is borrowed from the command line, so there is nothing to free. */
#ifndef DRIVER_OPTIONS_H
#define DRIVER_OPTIONS_H

#include "format/form.h"
#include "format/late.h"
#include "options/command_line.h"

/* How a program is compiled, and for what. Every command that compiles has these. */
typedef struct {
    clp_list flags; /* the options of CODE_GROUPS as one word each, to pass on to clpipe-cc */
    struct {
        clp_list build; /* clBuildProgram's options, as clp_options_parse gives them */
        clp_list includes, kernels;
        clp_list late_declarations;
        clp_late_set late; /* the same, parsed */
        uint64_t bracket_depth;
        bool no_strict_aliasing;
    } source;
    struct {
        const char *level, *passes;
        clp_list disabled, plugins, llvm, facts, coarsening;
        uint64_t unroll_threshold, pragma_unroll_threshold, unroll_max_count, inline_threshold;
        uint64_t bisect_limit;
        bool no_unrolling, strip, debug;
    } pipeline;
    struct {
        const char *spirv_version, *address_bits;
        clp_list extensions, arches;
        const char *form; /* the --emit of a compile for one device; it is among `flags` too */
        /* The command turns these two into the next four, which clpipe-cc gets. */
        const char *device, *profile;
        const char *profile_words;
        clp_list driver_macros;
        const char *asked;  /* a digest that names the driver which gave `driver_macros` */
        clp_list meant_for; /* the names of the device and its platform */
    } target;
    struct {
        bool strict;
        uint64_t time_limit, memory_limit; /* 600 s and 8 GiB by default; 0 is no limit */
        bool verbose, save_temps, time_report, print_pipeline, stats, print_changed, colour;
        const char *remarks_passed, *remarks_missed;
    } job;
} code_options;

/* `clpipe INPUT...`, and clpipe-cc. */
typedef struct {
    clp_list inputs;
    code_options code;
    clp_list output_flags, device_flags; /* the options of those groups as one word each */
    clp_list tools; /* the vendors' programs that options name, which no output may replace */
    /* What variants.h makes the variants from. */
    struct {
        clp_list texts, vary, profiles;
        bool are_given; /* by any of those; one --profile gives none */
    } variants;
    const char *language;
    uint64_t processes; /* that compile at once */
    struct {
        const char *path, *folder, *stop_after, *symbol;
        clp_list emit;
        bool syntax_only, text, object, preprocess, json;
    } output;
    struct {
        bool is_wanted; /* beside the output, unless `path` names it */
        const char *path;
        clp_list targets;
        bool has_phony_rules, has_absolute_paths;
    } depfile;
    /* What only clpipe's own calls of clpipe-cc ask for. */
    struct {
        bool bundle, bundle_by_default;
        bool describe;           /* wrap a compiled file in a bundle, unchanged */
        bool raw_object;         /* see cc/stages/raw_objects.h */
        bool effects;            /* add to each signature what the kernel writes and sees */
        const char *copy;        /* it is a tuned copy, with "loose", "exact" or "fused" floats */
        bool of_application;     /* so a kernel that --coarsen names may be in another program */
        const char *library_for; /* it is this target's library of builtins */
        const char
            *depfile_output; /* the file that the depfile is about, if the caller writes it */
        clp_list was_read, will_write;           /* by the caller: see common/clashes.h */
        clp_list device_args, device_of_variant; /* see devices/variant_devices.h */
        /* Compile only the variants that want a native image, and to this form. */
        const char *native_from;
        bool list_passes, list_targets;
    } internal;
} compile_options;

/* Which kernel is run, and how. `run` and `tune` share these. */
typedef struct {
    clp_list operands; /* FILE KERNEL ARG..., or DIR KERNEL, or a program and its arguments */
    code_options code;
    const char *global, *local, *offset;
    const char *tolerance;
} launch_options;

typedef struct {
    launch_options launch;
    clp_list compare;
    bool bisect;
    uint64_t repeat, print; /* 5 and 8 by default */
    const char *save;
} run_options;

typedef struct {
    launch_options launch;
    bool names_program; /* the operands all follow "--", and no --global says that they are typed */
    const char *output, *record;
    uint64_t record_limit;
    uint64_t budget; /* in seconds; 60 by default */
    clp_list vary;
    bool loose_maths, divides_launch;
} tune_options;

typedef struct {
    clp_list program; /* with its arguments */
    const char *flags, *capture, *bundles, *record;
    uint64_t record_limit;
    bool il, strict, quiet;
} exec_options;

typedef struct {
    code_options code; /* of the load that it is asked about: a device, and build options */
    const char *extract;
    bool json;
} inspect_options;

typedef struct {
    bool json;
} devices_options;

/* What every command takes, and main.c answers. */
typedef struct {
    bool help, version;
    const char *manual;
} general_options;

/* Those that return a status also check the values that must fit together. */
exit_status code_options_of(command_line *line, code_options *o);
exit_status compile_options_of(command_line *line, compile_options *o);
exit_status run_options_of(command_line *line, run_options *o);
exit_status tune_options_of(command_line *line, tune_options *o);
exit_status inspect_options_of(command_line *line, inspect_options *o);
exec_options exec_options_of(command_line *line);
devices_options devices_options_of(command_line *line);
general_options general_options_of(command_line *line);

/* For an option whose value is more options, as that of --flags is. Checks `text` as the options of
 * CODE_GROUPS and GROUP_FORM, and adds them to `flags`. Messages call it `name`. */
exit_status options_parse_flags(const char *name, const char *text, clp_list *flags);
/* The form that `target.form` names, or CLP_NO_FORM. */
clp_form options_named_form(const code_options *o);
/* Appends an #include for each -include. */
void options_write_includes(const code_options *o, clp_buf *out);

#endif
