#include "cc/stages/raw_objects.h"

#include "ir/builtins.h"
#include "ir/prune.h"
#include "link/link.h"
#include "targets/targets.h"

#include <llvm-c/Comdat.h>

/* What each image has as its producer. It tells a raw object from any other bundle. */
static const char PRODUCER[] = "clpipe, as a raw object";

/* What an image for the target has as its `target`. The targets that take SPIR share one. */
static clp_buf label_of(const unit *u, const target *t)
{
    clp_buf label = {0};
    if (!t->retarget) {
        clp_buf_puts(&label, SPIR_TARGET.name);
        return label;
    }
    clp_buf_printf(&label, "%s ", t->name);
    clp_list_join(&u->arches, " ", &label);
    return label;
}

/* The bitcode borrows from `data`. */
static bool find_image(const unit *u, const target *t, clp_span data, clp_span *bitcode)
{
    if (!clp_is_bundle(data))
        return false;
    clp_bundle bundle;
    clp_buf label = label_of(u, t);
    clp_buf ignored = {0}; /* the read stage refuses a bundle that is no raw object */
    bool is_found = false;
    clp_bundle_read(data, &bundle, &ignored);
    for (size_t i = 0; !is_found && i < bundle.count; i++) {
        const clp_image *image = &bundle.images[i];
        is_found = clp_equal(image->producer, PRODUCER) && clp_equal(image->target, label.data);
        if (is_found)
            *bitcode = image->data;
    }
    clp_bundle_free(&bundle);
    clp_buf_free(&label);
    clp_buf_free(&ignored);
    return is_found;
}

bool raw_objects_suit_target(unit *u)
{
    const job *j = u->request.job;
    for (size_t i = 0; i < j->input_count; i++) {
        clp_span data;
        if (files_read_input(&u->files, j->inputs[i], &data) != STATUS_DONE)
            return false;
        if (!find_image(u, u->request.target, data, &data))
            return false;
    }
    return true;
}

bool raw_object_pick(const unit *u, clp_span *data)
{
    return find_image(u, u->read_as, *data, data);
}

static bool passes_struct(LLVMValueRef function)
{
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        if (ir_param_attribute(function, i, "byval") || ir_param_attribute(function, i, "sret"))
            return true;
    return LLVMGetTypeKind(ir_result_type(function)) == LLVMStructTypeKind;
}

/* A module that was read as SPIR passes structs as SPIR does, and Clang passes them otherwise for a
 * GPU. The types need not show that, so no such function may be shared with another object. */
static exit_status check_shared_functions(const unit *u)
{
    FOR_FUNCTIONS (function, u->code.module) {
        LLVMLinkage linkage = LLVMGetLinkage(function);
        bool is_shared = linkage != LLVMInternalLinkage && linkage != LLVMPrivateLinkage;
        if (is_shared && passes_struct(function) && !builtin_is_known(ir_name(function)))
            return fail(STATUS_BAD_INPUT,
                        "'%s' passes a struct by value, so its IR links only with portable code",
                        ir_name(function));
    }
    return STATUS_DONE;
}

/* Objects may have different bodies for one inline function, as their macros differ, and the linker
 * would keep only the first. */
static void keep_inline_bodies_apart(LLVMModuleRef module)
{
    FOR_FUNCTIONS (function, module)
        if (LLVMGetLinkage(function) == LLVMLinkOnceODRLinkage && !LLVMGetComdat(function))
            LLVMSetLinkage(function, LLVMInternalLinkage);
}

exit_status stage_raw_object(unit *u)
{
    LLVMModuleRef module = u->code.module;
    keep_inline_bodies_apart(module);
    pass_delete_unused(module);
    if (u->read_as != u->request.target) {
        exit_status status = check_shared_functions(u);
        if (status)
            return status;
    }
    link_write_options(module, &u->build);
    clp_buf bytes = {0};
    clp_buf label = label_of(u, u->request.target);
    seam_write_bitcode(module, ir_writer(&bytes));
    clp_bundle_add(&u->result->bundle, &(clp_image){.form = CLP_SPIR,
                                                    .data = clp_buf_span(&bytes),
                                                    .target = label.data,
                                                    .producer = PRODUCER});
    return STATUS_DONE;
}
