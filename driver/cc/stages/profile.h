/* What the code may assume: Clang's targets claim extensions of their own choice and define none of
 * a driver's macros, and a profile puts both right.
 *
 * A profile is words: extensions and features by name, "images", "opencl=300" for the device's
 * version, "language=CL3.0" for its default language, "spirv=4" for its highest minor version of
 * SPIR-V, and "macro=NAME", "macro=NAME=NUMBER" or "macro=-NAME" for what its driver defines or
 * lacks. "before-2.0=WORD" is that word, for the languages before OpenCL C 2.0. */
#ifndef CC_PROFILE_H
#define CC_PROFILE_H

#include "cc/job/files.h"

/* "CL1.2" as 120. C++ for OpenCL 1.0 is built on OpenCL C 2.0, and 2021 on 3.0. */
unsigned profile_version(const char *standard);
/* The value of -cl-std for OpenCL C that names none. */
const char *profile_language(const compile_options *o);
/* The words for these options, and for this value of -cl-std. `of_target` is added where the
 * options name no device's profile, and may be NULL. */
clp_list profile_words(const compile_options *o, const char *standard, const char *of_target);
/* Adds Clang's arguments, and the text to include first. */
exit_status profile_apply(const clp_list *words, const char *standard, source_files *files,
                          clp_list *args, clp_buf *prelude);

#endif
