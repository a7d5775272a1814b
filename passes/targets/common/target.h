/* A target is a kind of device code. The compiler's stages are the same for all targets, and ask
 * the target's row, a `target`, for what differs. Each target has a folder, and a row in targets.c.
 *
 * The steps of a row work on a `target_code`, which holds the module and collects the results. A
 * step that finds that a form cannot hold the program *refuses* that form, and a bundle goes on
 * with its other forms. A step *fails* only where nothing can be written. */
#ifndef PASSES_TARGET_H
#define PASSES_TARGET_H

#include "forms/bundle.h"
#include "ir/named_pass.h"
#include "link/spec_constants.h"
#include "seam/passes.h"

#include <llvm-c/TargetMachine.h>

/* What the user asked of a target. */
typedef struct {
    const clp_list *build;    /* clBuildProgram's options */
    const clp_list *flags;    /* the command's options for targets, as "--name=value" */
    const clp_list *arches;   /* the values of --arch that belong to this target */
    const clp_list *profile;  /* words for what the code may assume: see cc/stages/profile.c */
    const clp_list *disabled; /* the values of --disable-pass */
    unsigned address_bits;    /* 0 until an option or an input has settled it */
    bool is_object;           /* the module will be linked later */
    bool wants_text;          /* write the text of a form that is binary otherwise */
    bool is_bundled;          /* the images go into a bundle */
} target_options;

typedef struct {
    clp_form form;
    clp_buf data;
    clp_list features; /* what the image needs of a device, beyond what its bytes show */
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
    const char *kernels;          /* the kernels' signatures; set before `add_builtins` runs */
    clp_form_set forms;           /* the forms that are still to be written */

    /* What the target has to report. The caller takes these after each step. */
    target_image *images;
    size_t image_count, image_capacity;
    target_figure *figures;
    size_t figure_count, figure_capacity;
    clp_buf refusals[CLP_FORM_COUNT]; /* why a form cannot hold the program */
    clp_list warnings;
    const char *advice; /* on how clpipe is installed; it is printed once for a whole command */
    /* The library of builtins, where the target had a choice. The images name it beside their
     * producer, so the caller leaves it set between steps. */
    const char *library;
    clp_buf error;
    target_image invalid; /* what a bug produced, for --save-temps */
} target_code;

/* What this installation can do for one form. The zero value says that the form can be written. */
typedef struct {
    bool is_missing;
    clp_list arches; /* the values of --arch that can be built */
    clp_list notes;  /* sentences on what the installation lacks, and what to install */
} target_offer;

typedef enum {
    TARGET_DONE, /* perhaps with refusals */
    TARGET_BAD_INPUT,
    TARGET_BAD_USAGE,
    TARGET_BUG,
} target_status;

typedef target_status target_step(target_code *code);

typedef struct {
    const char *name; /* in the names of temporary files */
    /* For messages: the vendor, if its driver takes neither SPIR nor SPIR-V. Otherwise NULL. */
    const char *vendor_without_il;
    clp_form_set forms;
    bool needs_opaque_pointers;
    /* Each architecture is compiled apart, from the source on, so a module has only one. */
    bool compiles_each_arch;
    /* Its driver fuses products into sums by the rule of optimise/fusing.h. */
    bool has_fusing_rule;
    /* A bit for each address space in a set of spaces that share no memory with each other. */
    unsigned disjoint_spaces;
    /* Optional. Calls are inlined whatever LLVM thinks, until a function has so many instructions.
     */
    unsigned inlining_budget;
    /* The functions that the back end or the driver supplies, with spaces between. */
    const char *own_functions;
    /* Optional. Its GPUs' extensions whose builtins clpipe lacks, with spaces between. */
    const char *lacks_builtins_of;
    /* Optional. The passes that the steps run, so that --passes can also run each alone. */
    const named_pass *passes;

    /* Optional. Fills `offer` for `clpipe targets`. Of the options, only `flags` counts. */
    void (*survey)(const target_options *options, clp_form form, target_offer *offer);
    /* Runs before any job, with no module. It may fail for the options, or refuse a form that this
     * build cannot write. */
    target_step *check;
    /* For a vendor's target. Adds the words of the GPU's profile in that version of OpenCL C, such
     * as 200, beyond those that source/predefines.h has for all the vendor's GPUs. */
    void (*add_profile)(const target_options *options, unsigned language, clp_list *words);
    /* Adds the triple and whatever else Clang needs to compile source for the target. */
    void (*add_clang_args)(const target_options *options, clp_list *args);
    /* Gives a SPIR module the target's types and names. NULL where those are SPIR's. */
    bool (*retarget)(LLVMModuleRef *module, clp_buf *error);
    /* Optional. Builds a late constant, in the shape that the form's `set_late` will look for. */
    spec_builder *build_late;
    /* Optional. After the link: sets `machine`, and links the target's libraries of builtins. */
    target_step *add_builtins;
    /* Optional. Appends the preset of a level above 0, such as "2", with the target's own passes
     * around it, for a whole program. `device` has the words of a named device's profile, if any.
     */
    void (*write_preset)(const char *level, const char *device, clp_buf *passes);
    /* Optional. Hears of each pass of the optimiser that is about to run on a function, and may add
     * or replace instructions that touch no memory. */
    void (*before_pass)(const char *pass, LLVMValueRef function);
    /* Optional. Hears of each pass at -O2 and -O3, and may give loops hints for the unrollers. */
    void (*hint_loops)(const seam_pass *pass);
    /* After the optimiser: refuses the forms that cannot hold the module. */
    target_step *refuse;
    /* Optional. Rewrites what the optimiser made and the target's forms cannot express. */
    bool (*legalise)(const target_code *code, clp_buf *error);
    /* Optional, for --stats. Adds figures, an architecture at a time, and leaves the module as it
     * is. Where a tool for that is missing, it only warns. */
    target_step *measure;
    /* Adds images for each of the code's `forms`, or refuses the form. */
    target_step *write;
} target;

/* For the targets' own use. */

/* Takes `data`, and leaves it empty. `features` may be NULL. */
void target_add_image(target_code *code, clp_form form, clp_buf *data, const clp_list *features);
/* `name` is not copied, so it must outlive `code`. */
void target_add_figure(target_code *code, const char *kernel, const char *architecture,
                       const char *name, uint64_t value);
/* Takes `forms` out of those that are still to be written, and records the reason for each. A form
 * that was refused before keeps its first reason. */
void target_refuse(target_code *code, clp_form_set forms, const char *format, ...) CLP_PRINTF(3);
/* Appends the message to the code's `error`, and returns `status`. */
target_status target_fail(target_code *code, target_status status, const char *format, ...)
    CLP_PRINTF(3);
/* Refuses `forms` at the first instruction in which `find_fault` finds a fault. That function
 * returns NULL, or words that can follow "'NAME' has". */
void target_check_instructions(target_code *code, clp_form_set forms,
                               const char *(*find_fault)(LLVMValueRef instruction));
/* Refuses `forms` if a variable's initialiser leads back to the variable, or has a constant in
 * which `find_fault` finds a fault. `find_fault` may be NULL. `title` names the form in the
 * message. */
void target_check_variables(target_code *code, clp_form_set forms, const char *title,
                            const char *(*find_fault)(LLVMValueRef constant));

#endif
