/* What clpipe knows of one vendor's driver. device/drivers.c has the table of these rows. */
#ifndef CLP_DRIVER_ROW_H
#define CLP_DRIVER_ROW_H

#include "opencl/opencl.h"
#include "source/option_table.h"

enum { CLP_MOST_VARIABLES = 8 };

/* A field's zero is what is assumed of an unknown driver. */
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
    bool defines_unlisted;  /* macros of any extensions, whatever the device lists */
    bool defaults_to_own_version; /* of OpenCL C, and not to 1.2 */

    clp_quoting quoting; /* how it reads build options */
    /* Adds the options that it needs with this binary, which replace any on the same subject. */
    void (*binary_options)(clp_span binary, const clp_list *given, clp_list *added);
    /* It does not take from compiled code which language that was, so it is told. */
    bool needs_language;
    bool misquotes_lines; /* as source/listing.h says */
    /* On a CPU, a builtin with uniform operands runs as a scalar in source, and as a vector in
     * SPIR-V. Those that only estimate their result then give other bits. */
    bool widens_uniform_calls;

    clp_form_set unread_forms; /* that it cannot load, even if it lists them */
    /* What it gets wrong. An image with the need that is named is kept from it. */
    unsigned faulty_builtins_before; /* builtin:NAME and builtin-vector:BITS; a major version */
    bool skips_constructors;         /* constructors */

    /* Its binaries, and when saving one pays. */
    bool keeps_argument_info;
    bool loads_binaries_slowly;
    /* Launches add to a program's binary, but only until the program is first asked for it. */
    bool fixes_binary_when_asked;
    /* Not 0 when asking compiles every kernel: the most for which that is done unasked. */
    size_t most_kernels_to_save;
    /* A variable whose value 0 stops its own cache, through which builds share what launches add.
     */
    const char *own_cache_switch;
    const char *own_cache_folder; /* the variable that moves that cache */
} clp_driver;

#endif
