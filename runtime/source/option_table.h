/* What clpipe knows of each of clBuildProgram's options. The command, the compiler, the loader,
 * the cache key and the layer all ask this table. */
#ifndef CLP_OPTION_TABLE_H
#define CLP_OPTION_TABLE_H

#include "format/form.h"

/* What an option means for an image that was compiled before it was given. */
typedef enum {
    CLP_SHAPES_CODE,  /* the image must have been compiled with it */
    CLP_SETS_MACRO,   /* the same, and the last one for a name wins */
    CLP_PERMITS,      /* code compiled without it is still right */
    CLP_DEMANDS,      /* the driver can meet it with any image that it has still to compile */
    CLP_TUNES_DRIVER, /* it means nothing to the program; the driver gets it with every form */
    CLP_NAMES_FORM,   /* the loader knows the form, and says so itself */
    CLP_NAMES_FOLDER, /* only the headers that it leads to count */
    CLP_SETS_WARNINGS,
} clp_option_role;

/* What clpipe's compiler does with it. */
typedef enum {
    CLP_GOES_TO_CLANG,
    CLP_IS_RECORDED, /* for the driver and our own passes; Clang does not get it */
    CLP_IS_OWN_FLAG, /* the command has an option of its own with this name and meaning */
    CLP_IS_REFUSED,  /* it is some driver's own, so only that can compile with it */
} clp_option_use;

/* When it holds for a program that is linked from objects. */
typedef enum {
    CLP_LINK_NEVER,               /* objects do not record it */
    CLP_LINK_NEWEST,              /* for the language: the newest that any object has */
    CLP_LINK_IF_ANY,              /* if any object has it */
    CLP_LINK_IF_ALL,              /* if all objects have it */
    CLP_LINK_IF_ALL_WITH_REALS,   /* if all that use floating point have it */
    CLP_LINK_IF_ALL_WITH_KERNELS, /* if all that define kernels have it */
} clp_option_link;

/* How option text is split. Everywhere, double quotes group a word and go. */
typedef enum {
    CLP_QUOTES_USUAL,        /* a backslash keeps a quote or a space; bundles store this */
    CLP_QUOTES_FULL_ESCAPES, /* it keeps a backslash too, and a quote may stay open */
    CLP_QUOTES_NO_ESCAPES,   /* it is a character like any other */
} clp_quoting;

/* A field's zero is the usual case. */
typedef struct {
    const char *name;
    const char *value;   /* its name in --help, for an option that has one joined on */
    const char *choices; /* the only values, with spaces between; the last one given wins */
    const char *help;    /* NULL hides the option */
    clp_option_role role;
    clp_option_use use;
    /* The compiled forms with which the driver gets it. With source it gets every option. */
    clp_form_set passed_with;
    bool may_read_files; /* it may make a driver read files that no cache key covers */
    const char *vendor;  /* the name of the only driver that gets it with a bundle */
    const char *macros;  /* the macros that it sets, with spaces between */
    bool is_hint;        /* the program is right without it, so a driver may refuse it */
    /* A load that has options, and not this one, does not get code that was compiled with it. */
    bool must_be_given;
    bool binds_device_code; /* a demand that code for one device must have been compiled with */

    bool covers_link; /* given to a link, it holds for every input */
    clp_option_link link;
    unsigned implied_below; /* the version of OpenCL C, as 200, before which it always holds */
    const char *implied_by; /* the options that include it, with spaces between */
    const char *if_lost;    /* for a warning: what a program may notice if a link drops it */
} clp_build_option;

/* In the order of --help, and of a linked program's options. */
extern const clp_build_option CLP_BUILD_OPTIONS[];
extern const size_t CLP_BUILD_OPTION_COUNT;

/* The row of a parsed option. Never NULL: an unknown one shapes code, and is refused. */
const clp_build_option *clp_option_find(const char *option);

#endif
