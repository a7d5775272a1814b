/* All that clpipe knows of one form. Each form has a file that defines its row, a name in
 * clp_form, and a line in forms/forms.c. The rest of the code asks the row. */
#ifndef CLP_FORM_ROW_H
#define CLP_FORM_ROW_H

#include "format/form.h"

typedef struct clp_device clp_device;
typedef struct clp_late_set clp_late_set;
typedef struct clp_predefines clp_predefines;

/* Which clCreateProgramWith... takes it. */
typedef enum { CLP_AS_BINARY, CLP_AS_IL, CLP_AS_SOURCE } clp_handover;

/* A vendor's values of --arch. */
typedef struct {
    const char *prefix;
    bool (*is_valid)(const char *name);
    const char *expected; /* for the message about another name */
    /* Optional. The key under which older saved profiles have the number after the prefix. */
    const char *profile_key;
    /* Optional. Adds the usual names, of which a message offers the nearest. */
    void (*list_names)(clp_list *names);
    /* Optional. Whether `name` means the GPU that a device calls `arch`, though the two may differ.
     * Either may be another vendor's. */
    bool (*covers)(const char *name, const char *arch);
    const clp_predefines *predefines; /* of the vendor's driver */
    /* Optional. Build options that the tuner tries one at a time, with spaces between. */
    const char *tuned_options;
} clp_arches;

typedef struct {
    const char *name;                  /* in bundles and in --emit */
    const char *title;                 /* in messages */
    const char *ending, *other_ending; /* of a bare file; the second may be NULL */
    const char *text_ending;           /* of what -S writes, or NULL */
    const char *text_name;             /* of that text in --emit, or NULL */
    bool is_text;
    unsigned rank; /* the loader tries the lowest first; above 0, and no two are equal */

    const clp_arches *arches; /* NULL for a form that is no vendor's own */
    bool is_for_one_arch;
    /* A bundle has this form unasked. For a vendor's form, --arch must name the vendor. */
    bool is_default;
    bool is_device_code; /* the compiler cannot read it, and the cache cannot better it */
    /* The driver's own compiler made it from IL, so the build options have acted on it. */
    bool is_drivers_build;
    /* It is IL, or was compiled from IL, so a driver with `needs_language` gets -cl-std with it. */
    bool takes_language;
    bool needs_tool; /* it takes more than clpipe-cc to make */

    /* Its signature: an ELF file's machine, a test, or both. */
    unsigned elf_machine;
    bool (*has_signature)(clp_span data);
    /* Optional. Checks that the data is whole, and adds the words for what it needs of a device. */
    bool (*read_needs)(clp_span data, clp_list *needs, clp_buf *error);
    /* Optional. The build options that a bare file shows itself to honour. */
    const char *(*read_options)(clp_span data);
    /* Optional. What a bare file says of how it was made. */
    const char *(*read_producer)(clp_span data);
    /* Optional. Whether the code has a barrier for a sub-group: see `sub_group_language` in
     * opencl/driver_row.h. */
    bool (*has_sub_group_barrier)(clp_span data);
    /* Optional. Appends the image with these values for its late constants. */
    void (*set_late)(clp_span data, const clp_late_set *late, clp_buf *out);
    /* Optional. Appends the path of a vendor's library, if clpipe-cc would find one by these
     * flags. */
    bool (*find_library)(const clp_list *flags, clp_buf *path);
    /* The form owns the needs that start with `need`, such as "ptx-sm". `meets_need` gets the rest
     * of such a word, and gives the reason when the device falls short. */
    const char *need;
    bool (*meets_need)(const clp_device *device, const char *value, clp_buf *reason);
    /* Optional. Of images that fit equally well, the loader takes the one that scores highest. */
    unsigned (*exactness)(const char *needs);

    /* Whether the device loads this form at all. NULL when every device does. */
    bool (*is_taken_by)(const clp_device *device);
    /* Optional. False, with the reason, where the driver is known to refuse bytes like these. */
    bool (*is_read_by)(const clp_device *device, clp_span data, clp_buf *reason);
    /* Optional. Appends a changed copy of the data, if the device's driver needs one. */
    void (*adapt)(const clp_device *device, clp_span data, clp_buf *out);
    /* Optional. Says which versions the device takes, for `clpipe devices`. */
    void (*describe_limit)(const clp_device *device, clp_buf *out);
    const char *off_switch; /* a variable whose value 0 keeps it from every device, or NULL */
    clp_handover handover;
    const char *build_options; /* that the driver needs with it, or NULL */
} clp_form_row;

#endif
