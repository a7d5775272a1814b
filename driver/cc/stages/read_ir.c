#include "cc/stages/read_ir.h"

#include "format/spirv.h"
#include "forms/sniff.h"
#include "link/link.h"
#include "link/spec_constants.h"
#include "os/paths.h"
#include "seam/spirv.h"
#include "spirv/simplify.h"
#include "targets/spir/spir.h"
#include "targets/spirv/spirv.h"
#include "upgrade/upgrade.h"

#include <llvm-c/IRReader.h>
#include <stdlib.h>
#include <string.h>

/* The part of SPIR's data layout that is the same for both sizes of addresses. */
#define VECTOR_LAYOUT                                                                              \
    "i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"

/* One input while it is read. Each reader sets `module`, or returns false with `error` set. */
typedef struct {
    const char *path;
    clp_span data;
    LLVMModuleRef module;
    clp_list *build;
    clp_buf error;
} ir_input;

static bool check_spirv_is_readable(ir_input *in)
{
    clp_list needs = {0};
    bool is_whole = clp_sniff_needs(CLP_SPIRV, in->data, &needs, &in->error);
    clp_list_free(&needs);
    if (!is_whole)
        return false;
    if (seam_spirv_writer() != SEAM_TRANSLATOR)
        return clp_fail(&in->error,
                        "this clpipe cannot read SPIR-V, since it was built without the "
                        "SPIR-V translator; give it the source or SPIR");
    return spirv_check_declarations(in->data, &in->error);
}

/* `words` may get another spelling. */
static bool check_spirv_is_valid(clp_buf *words, clp_buf *error)
{
    clp_buf why = {0};
    bool is_valid = spirv_validate(clp_buf_span(words), &why);
    if (!is_valid && spirv_respell(words)) {
        clp_buf_truncate(&why, 0);
        is_valid = spirv_validate(clp_buf_span(words), &why);
    }
    if (!is_valid)
        clp_fail(error, "the SPIR-V is invalid: %s", clp_buf_str(&why));
    clp_buf_free(&why);
    return is_valid;
}

/* The translator would read each specialisation constant as its default. This puts calls in their
 * place. */
static void lift_constants(unit *u, const char *path, clp_buf *words)
{
    clp_list notes = {0};
    clp_buf lifted = {0};
    spec_lift(clp_buf_span(words), &lifted, &notes);
    if (lifted.size)
        words_finish(words, &lifted);
    for (size_t i = 0; i < notes.count; i++)
        unit_tell(u, path, "note", notes.items[i]);
    clp_list_free(&notes);
}

/* Makes the input's `words` into what the translator is to get. */
static bool prepare_spirv(unit *u, ir_input *in, clp_buf *words)
{
    /* Few writers get these right, and the translator ends the process on those of another. */
    spirv_drop_debug_instructions(words);
    bool only_describes = u->plan->goal == GOAL_DESCRIBE;
    u->progress->input_is_valid = check_spirv_is_valid(words, &in->error);
    if (!u->progress->input_is_valid && only_describes) {
        clp_buf_truncate(&in->error, 0);
        return true; /* the translator trusts its input, but may yet find the kernels */
    }
    if (!u->progress->input_is_valid)
        return false;
    if (!only_describes)
        lift_constants(u, in->path, words);
    return spirv_simplify(words, &in->error);
}

static bool read_spirv(unit *u, ir_input *in)
{
    if (!check_spirv_is_readable(in))
        return false;
    clp_buf words = {0};
    clp_buf_add(&words, in->data.data, in->data.size);
    if (prepare_spirv(u, in, &words))
        in->module = link_read_spirv(u->context, clp_buf_span(&words), in->build, &in->error);
    u->progress->input_is_valid = false;
    clp_buf_free(&words);
    return in->module != NULL;
}

/* LLVM's message, without the path that it may start with, and without its line end. */
static clp_span trim_message(const char *message, const char *path)
{
    const char *after_path = clp_after(message, path);
    if (after_path)
        message = after_path + strspn(after_path, ": ");
    clp_span text = clp_span_of(message);
    if (text.size && text.data[text.size - 1] == '\n')
        text.size--;
    return text;
}

/* Parses bitcode or text. After a failure, `preface` goes before LLVM's message. */
static bool parse(const unit *u, ir_input *in, const char *preface)
{
    char *message = NULL;
    LLVMMemoryBufferRef buffer =
        LLVMCreateMemoryBufferWithMemoryRange(in->data.data, in->data.size, in->path, true);
    bool has_failed = LLVMParseIRInContext(u->context, buffer, &in->module, &message);
    if (has_failed) {
        clp_span why = trim_message(message, in->path);
        clp_fail(&in->error, "%s%.*s", preface, (int)why.size, why.data);
    }
    LLVMDisposeMessage(message);
    return !has_failed;
}

static bool read_bitcode(const unit *u, ir_input *in)
{
    clp_bitcode info;
    if (!clp_bitcode_read(in->data, &info, &in->error))
        return false;
    unsigned long own_major_version = strtoul(seam_llvm_version(), NULL, 10);
    if (clp_bitcode_llvm(&info) > own_major_version)
        return clp_fail(&in->error,
                        "the bitcode is from LLVM %u, and this clpipe reads up to LLVM %s; "
                        "give it the source or SPIR-V",
                        clp_bitcode_llvm(&info), seam_llvm_version());
    return parse(u, in, "the bitcode cannot be read: ");
}

static bool read_text(unit *u, ir_input *in)
{
    if (clp_has_word(".bc .spir .spv .spvasm .clb", clp_path_ending(in->path)))
        return clp_fail(&in->error, "the file is %s",
                        in->data.size ? "not source, LLVM IR or binary SPIR-V" : "empty");
    if (!clp_equal(in->path, "-") && !files_read_text(&u->files, in->path, true, &in->data))
        return clp_fail(&in->error, "it is not LLVM IR");
    return parse(u, in, "");
}

static bool read_any_form(unit *u, ir_input *in)
{
    clp_form form = clp_sniff_form(in->data);
    if (form == CLP_SPIRV)
        return read_spirv(u, in);
    if (form == CLP_SPIR)
        return read_bitcode(u, in);
    if (clp_is_bundle(in->data))
        return clp_fail(
            &in->error,
            "a bundle is no input of a compile, and merges only with other bundles, "
            "of which the first cannot be a pipe; 'clpipe inspect --extract=DIR' gives its images");
    if (form != CLP_SOURCE)
        return clp_fail(&in->error, "a %s is compiled for one device, and is no input",
                        CLP_FORMS[form]->title);
    return read_text(u, in); /* bytes with no known signature are sniffed as source */
}

/* Gives the module SPIR's exact triple and layout. `program_bits` is the size of the program's
 * addresses, or 0 if this input is the first to settle that. */
static bool adopt_target(ir_input *in, unsigned *program_bits)
{
    const char *triple = LLVMGetTarget(in->module);
    if (*triple && !clp_starts_with(triple, "spir"))
        return clp_fail(&in->error,
                        "the IR is for %s, not for an OpenCL device; compile it with "
                        "'-target spir64', or give clpipe the source",
                        triple);
    unsigned bits;
    if (*triple)
        bits = strstr(triple, "64") ? 64 : 32;
    else
        bits = *program_bits ? *program_bits : 64;
    if (*program_bits && bits != *program_bits)
        return clp_fail(&in->error, "it has %u-bit addresses, and the program %u-bit ones", bits,
                        *program_bits);
    *program_bits = bits;
    LLVMSetTarget(in->module, bits == 32 ? "spir-unknown-unknown" : "spir64-unknown-unknown");
    LLVMSetDataLayout(in->module, bits == 32 ? "e-p:32:32-" VECTOR_LAYOUT : "e-" VECTOR_LAYOUT);
    return true;
}

static bool verify(ir_input *in)
{
    clp_buf problem = {0};
    bool is_valid = ir_verify(in->module, &problem);
    if (!is_valid)
        clp_fail(&in->error, "the IR is invalid: %s", problem.data);
    clp_buf_free(&problem);
    return is_valid;
}

static void adopt_metadata(const unit *u, LLVMModuleRef module, clp_list *build)
{
    link_take_options(module, build);
    if (unit_reads_spir(u)) {
        pass_read_spir_metadata(module);
        upgrade_input(module);
    }
    spec_adopt(module);
    link_match_source(module);
    /* An object that was built unoptimised stays so in a program that is optimised. */
    if (clp_list_has(build, "-cl-opt-disable") && !clp_list_has(&u->build, "-cl-opt-disable"))
        FOR_FUNCTIONS (function, module)
            link_keep_unoptimised(function);
}

static bool read_and_adopt(unit *u, ir_input *in)
{
    if (!read_any_form(u, in))
        return false;
    if (unit_reads_spir(u) && !adopt_target(in, &u->code.options.address_bits))
        return false;
    if (!verify(in))
        return false;
    adopt_metadata(u, in->module, in->build);
    return true;
}

exit_status read_ir(unit *u, const char *path, clp_span data, LLVMModuleRef *module,
                    clp_list *build)
{
    ir_input in = {.path = path, .data = data, .build = build};
    exit_status status = STATUS_DONE;
    u->progress->input_can_crash = true;
    if (!read_and_adopt(u, &in))
        status = fail(STATUS_BAD_INPUT, "%s: %s", path, clp_buf_str(&in.error));
    u->progress->input_can_crash = false;
    clp_buf_free(&in.error);
    *module = in.module;
    return status;
}
