/* The seam gives C what only the C++ APIs of LLVM and Clang offer, and holds every test of LLVM's
 * version. It is mechanism: thresholds and choices are the caller's, but for the few that
 * frontend.h and passes.h name. This header has what the seam's parts share, and LLVM's
 * process-wide state. */
#ifndef SEAM_SUPPORT_H
#define SEAM_SUPPORT_H

#include <llvm-c/Core.h>
#include <stdbool.h>
#include <stddef.h>

LLVM_C_EXTERN_C_BEGIN

/* Where the seam sends bytes and messages. */
typedef struct {
    void (*write)(void *user, const char *data, size_t size);
    void *user;
} seam_writer;

/* Such as "15.0.6". */
const char *seam_llvm_version(void);
/* Whether this LLVM's major version is one from `first` to `last`. A `last` of 0 sets no limit. */
bool seam_is_llvm_among(unsigned first, unsigned last);
/* A context with opaque pointers, or else with the kind that SPIR consumers of this LLVM read. */
LLVMContextRef seam_new_context(bool opaque_pointers);
/* Sets LLVM's own options, as -mllvm does. */
bool seam_set_options(const char *const *options, size_t count, seam_writer error);
/* Sets one of LLVM's options, unless it is set already or this LLVM lacks it. */
void seam_default_option(const char *name, const char *value);
/* The value of one of LLVM's unsigned options, or 0 when nobody set it. */
unsigned seam_unsigned_option(const char *name);
/* Has `handler` called when an allocation of LLVM's or of C++ fails. It must not return. */
void seam_on_out_of_memory(void (*handler)(void));
/* Sends what LLVM and Clang have buffered for standard output and standard error. */
void seam_flush(void);
/* If the diagnostic is a remark on an optimisation that was made or missed, returns the name of the
 * pass, sets `*is_missed`, and writes "PLACE: remark: TEXT". Otherwise returns NULL. */
const char *seam_remark(LLVMDiagnosticInfoRef info, bool *is_missed, seam_writer text);
/* Writes a symbol as source would spell it, or unchanged if it is not mangled. */
void seam_demangle(const char *name, seam_writer out);
/* Writes any bytes as a string of JSON. Those that are not UTF-8 are replaced. */
void seam_json_string(const char *text, seam_writer out);

LLVM_C_EXTERN_C_END

#endif
