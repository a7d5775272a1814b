/* A target is a kind of device code. The compiler's stages are the same for all, and ask the
 * target's row for what differs. Each target has a folder, and a row in targets.c. */
#ifndef PASSES_TARGET_H
#define PASSES_TARGET_H

#include "forms/bundle.h"
#include "ir/named_pass.h"
#include "link/spec_constants.h"

#include <llvm-c/TargetMachine.h>

/* What the user asked of a target. */
typedef struct {
    const clp_list *build;    /* clBuildProgram's options */
    const clp_list *flags;    /* the command's, as "--name=value" */
    const clp_list *arches;   /* the values of --arch that are its own */
    const clp_list *profile;  /* words for what the code may assume: see cc/stages/profile.c */
    const clp_list *disabled; /* the values of --disable-pass */
    unsigned address_bits;    /* 0 until an option or an input has settled it */
    bool is_object;           /* it will be linked later */
    bool wants_text;          /* of a form that is binary otherwise */
    bool is_bundled;
} target_options;

typedef struct {
    clp_form form;
    clp_buf data;
    clp_list features; /* what it needs of a device, beyond what its bytes show */
} target_image;

/* How much of something a kernel needs on one architecture. */
typedef struct {
    clp_buf kernel, architecture;
    const char *name; /* such as "registers" */
    uint64_t value;
} target_figure;

/* One module on its way to a target's forms. */
typedef struct {
    target_options options;
    LLVMModuleRef module;
    LLVMTargetMachineRef machine; /* NULL for a target that has no back end in LLVM */
    const char *kernels;          /* their signatures, from `add_builtins` on */
    clp_form_set forms;           /* those still to write */

    /* What the target has to report. The caller takes these after each step. */
    target_image *images;
    size_t image_count, image_capacity;
    target_figure *figures;
    size_t figure_count, figure_capacity;
    clp_buf refusals[CLP_FORM_COUNT]; /* why a form cannot hold the program */
    clp_list warnings;
    const char *advice;  /* on how clpipe is installed: told once for a whole command */
    const char *library; /* for its images' producer, where the target had a choice; it stays */
    clp_buf error;
    target_image invalid; /* what a bug produced, for --save-temps */
} target_code;

/* What this installation can do for one form. The zero value says that it can write it. */
typedef struct {
    bool is_missing;
    clp_list arches; /* the names that it can build */
    clp_list notes;  /* sentences on what it lacks, and what to install for that */
} target_offer;

typedef enum {
    TARGET_DONE, /* perhaps with refusals */
    TARGET_BAD_INPUT,
    TARGET_BAD_USAGE,
    TARGET_BUG,
} target_status;

typedef target_status target_step(target_code *code);

typedef struct {
    const char *name;   /* in the names of temporary files */
    const char *vendor; /* whose devices alone take its forms, or NULL */
    clp_form_set forms;
    bool needs_opaque_pointers;
    bool compiles_each_arch; /* apart, from the source on, so a module has one architecture */
    /* A bit for each of its address spaces that shares no memory with the others that have one. */
    unsigned disjoint_spaces;
    /* Declared functions that its back end or its driver supplies, with spaces between. */
    const char *own_functions;
    /* Optional. What all its devices have beyond the portable profile, with spaces between. */
    const char *extensions;
    /* Optional. The passes that its steps run, so that --passes can also run each alone. */
    const named_pass *passes;

    /* Optional, for `clpipe targets`. Of the options, only `flags` counts. */
    void (*survey)(const target_options *options, clp_form form, target_offer *offer);
    /* Before any job. It may refuse the options, or a form that this build cannot write. */
    target_step *check;
    /* Adds the triple and whatever else Clang needs to compile source for it. */
    void (*add_clang_args)(const target_options *options, clp_list *args);
    /* Gives a SPIR module the target's types and names. NULL for SPIR itself. */
    bool (*retarget)(LLVMModuleRef *module, clp_buf *error);
    /* Optional. A late constant, as its form's `set_late` will find it. */
    spec_builder *build_late;
    /* Optional. After the link: sets `machine`, and links its libraries of builtins. */
    target_step *add_builtins;
    /* Optional. Hears of each pass of the optimiser that is about to run on a function, and may add
     * instructions that touch no memory. */
    void (*before_pass)(const char *pass, LLVMValueRef function);
    /* After the optimiser: refuses the forms that cannot hold the module. */
    target_step *refuse;
    /* Optional. Rewrites what the optimiser made and its forms have no word for. */
    bool (*legalise)(const target_code *code, clp_buf *error);
    /* Optional, for --stats. Adds figures, an architecture at a time, and leaves the module as it
     * is. Where a tool for that is missing, it only warns. */
    target_step *measure;
    /* Adds an image for each of `forms`, or refuses it. */
    target_step *write;
} target;

/* For the targets' own use. */

/* Takes `data`, and leaves it empty. `features` may be NULL. */
void target_add_image(target_code *code, clp_form form, clp_buf *data, const clp_list *features);
/* `name` must last. */
void target_add_figure(target_code *code, const char *kernel, const char *architecture,
                       const char *name, uint64_t value);
/* Drops those of `forms` that are still to write, with the reason. */
void target_refuse(target_code *code, clp_form_set forms, const char *format, ...) CLP_PRINTF(3);
target_status target_fail(target_code *code, target_status status, const char *format, ...)
    CLP_PRINTF(3);
/* Refuses `forms` at the first instruction for which `find_fault` gives a reason. */
void target_check_instructions(target_code *code, clp_form_set forms,
                               const char *(*find_fault)(LLVMValueRef instruction));
/* Refuses `forms` if a variable's initialiser leads back to it, or has a constant for which
 * `find_fault` gives a reason. That may be NULL. */
void target_check_variables(target_code *code, clp_form_set forms, const char *title,
                            const char *(*find_fault)(LLVMValueRef constant));

#endif
