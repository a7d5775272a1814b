/* What clpipe knows of one vendor's driver, beyond what queries tell. device/drivers.c has the
 * table of these rows, and the rest of the code asks a device's row and names no driver. */
#ifndef CLP_DRIVER_ROW_H
#define CLP_DRIVER_ROW_H

#include "opencl/opencl.h"
#include "source/option_table.h"

enum { CLP_MOST_VARIABLES = 8 };

/* A field's zero is what is assumed of an unknown driver. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the fields are grouped for readers */
typedef struct {
    const char *name;     /* in the need "driver:NAME" */
    const char *title;    /* in messages */
    const char *platform; /* how CL_PLATFORM_NAME starts */
    /* Appends the device's name for --arch, by which its vendor's forms know it. */
    void (*query_arch)(cl_device_id device, clp_buf *arch);

    /* What it reads besides the program, as the starts of NAME=VALUE. A variable counts unless it
     * is listed as harmless, so an unknown one costs a miss, and never a wrong binary. */
    const char *variables[CLP_MOST_VARIABLES], *harmless_variables[CLP_MOST_VARIABLES];
    const char *option_variables; /* those that hold more build options, with spaces between */
    /* Files of settings, with spaces between: beside its library, and from the current folder. */
    const char *library_files, *local_files;

    /* Its dialect. */
    const char *mark;       /* a macro that it defines and no other driver does, or NULL */
    const char *gpu_macros; /* with a mark: more that it defines, and no driver of a CPU does */
    bool defines_unlisted;  /* it defines macros of extensions that the device does not list */
    bool defaults_to_own_version; /* without -cl-std, OpenCL C is its own version, not 1.2 */
    /* The features that it has under -cl-std=CL2.0, although its devices list neither them nor that
     * language, with spaces between. It may be NULL. */
    const char *unlisted_features;

    clp_quoting quoting; /* how it reads build options */
    /* Adds the options that it needs with this binary, which replace any on the same subject. */
    void (*binary_options)(clp_span binary, const clp_list *given, clp_list *added);
    /* The driver does not see from compiled code which language that was, so it gets -cl-std. */
    bool needs_language;
    /* Optional. The -cl-std option that replaces OpenCL C 1.x, or no language, for an image with a
     * sub-group's barrier. Without that, the driver takes the barrier for the whole group's. */
    const char *sub_group_language;
    bool needs_attached_attributes; /* as forms/bitcode_attributes.c says */
    bool misquotes_lines;           /* as source/listing.h says */
    /* On a CPU, a builtin with uniform operands runs as a scalar in source, and as a vector in
     * SPIR-V. Those that only estimate their result then give other bits. */
    bool widens_uniform_calls;
    /* Optional. What mul24 and mad24 do on a CPU with factors of over 24 bits. "full" multiplies
     * all bits. "cut" does so if they are unsigned, and otherwise takes the low 24, with their
     * sign. */
    const char *wide_mul24;
    /* On a CPU with AVX2 it fuses every a * b + c in source, and only most in SPIR-V. */
    bool fuses_unevenly;

    clp_form_set unread_forms; /* that it cannot load, even if it lists them */
    /* What it gets wrong. Images with the needs that are named here are kept from the driver. */
    unsigned faulty_builtins_before; /* the first major version that meets "builtin..." needs */
    bool crashes_on_profile; /* its offline devices crash on CL_DEVICE_PROFILE. None is embedded */
    bool skips_constructors; /* the need "constructors" */

    /* Its binaries, and when saving one pays. */
    bool keeps_argument_info;
    const char *why_never_saved; /* for one whose binaries are not worth having, or NULL */
    /* Launches add to a program's binary, but only until the program is first asked for it. */
    bool fixes_binary_when_asked;
    /* Not 0 when asking for a binary compiles every kernel. A program with more kernels than this
     * is then saved only on request. */
    size_t most_kernels_to_save;
    /* The variable whose value 0 turns off the driver's own cache. Through that cache, a later
     * build finds what the launches of an earlier one compiled. */
    const char *own_cache_switch;
    const char *own_cache_folder; /* the variable that moves that cache */
} clp_driver;

#endif
