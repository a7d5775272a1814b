/* A *profile* says what the code may assume of a device. Clang's targets claim extensions of their
 * own choice, and define none of a driver's macros. The profile puts both right, by arguments for
 * Clang and by directives that go before the source.
 *
 * A profile is a list of words:
 *
 *     cl_khr_fp64, __opencl_c_int64   an extension or a feature that the device has
 *     images                          the device has images
 *     opencl=300                      the device's version of OpenCL
 *     language=CL3.0                  its default language
 *     spirv=4                         its highest minor version of SPIR-V
 *     mul24=full, mul24=cut           what its mul24 does with factors of over 24 bits
 *     calls=vary                      it takes a builtin's result to differ between work-items
 *     lanes=items                     it vectorises whole kernels across work-items
 *     mad=fused                       it needs fma to fuse in SPIR-V as it does in source
 *     macro=NAME, macro=NAME=NUMBER   a macro that its driver defines
 *     macro=-NAME                     a macro that its driver lacks
 *     before-2.0=WORD                 WORD, for the languages before OpenCL C 2.0
 *
 * Below, `standard` is a value of -cl-std, such as "CL1.2" or "CLC++2021". */
#ifndef CC_PROFILE_H
#define CC_PROFILE_H

#include "cc/job/files.h"
#include "options/options.h"

bool profile_is_cpp(const char *standard);
/* The standard of OpenCL C for which the options name none. */
const char *profile_language(const code_options *o);
/* The profile of the device that the options name, changed by -cl-ext. Where they name none, it is
 * the words `of_gpu`, or the portable profile if that is NULL, with the words `of_inputs`. */
clp_list profile_words(const code_options *o, const char *standard, const clp_list *of_gpu,
                       const clp_list *of_inputs);
/* Adds the features of OpenCL C 3.0 that are part of 2.0 on any device. */
void profile_add_opencl_2_features(clp_list *words);
/* Adds Clang's arguments to `args`, and the directives to `prelude`. */
exit_status profile_apply(const clp_list *words, const char *standard, source_files *files,
                          clp_list *args, clp_buf *prelude);

#endif
