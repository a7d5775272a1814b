/* The seam gives C what only C++ APIs offer. It holds mechanism; every decision is the caller's.
 * This header has what its parts share, and LLVM's process-wide state. */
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

const char *seam_llvm_version(void);
/* Whether this LLVM's major version is one from `first` to `last`. A `last` of 0 sets no limit. */
bool seam_is_llvm_among(unsigned first, unsigned last);
/* A context with opaque pointers, or else with the kind that SPIR consumers of this LLVM read. */
LLVMContextRef seam_new_context(bool opaque_pointers);
/* Sets LLVM's own options, as -mllvm does. */
bool seam_set_options(const char *const *options, size_t count, seam_writer error);
/* Sets one, unless the user has. */
void seam_default_option(const char *name, const char *value);
/* The value of one of LLVM's unsigned options, or 0 when nobody set it. */
unsigned seam_unsigned_option(const char *name);
/* `handler` must not return. */
void seam_on_out_of_memory(void (*handler)(void));
/* Sends what LLVM and Clang have buffered for standard output and standard error. */
void seam_flush(void);
/* The pass behind an optimiser's remark, or NULL for another diagnostic. Writes "PLACE: remark:
 * TEXT". */
const char *seam_remark(LLVMDiagnosticInfoRef info, bool *is_missed, seam_writer text);
void seam_demangle(const char *name, seam_writer out);
/* Writes any bytes as a string of JSON. Those that are not UTF-8 are replaced. */
void seam_json_string(const char *text, seam_writer out);

LLVM_C_EXTERN_C_END

#endif
