/* Asks a driver which macros it defines, so that clpipe's compiler can define the same.
 *
 * No query tells, and no list could: they depend on the driver's version, the processor and the
 * options. So the driver builds a small program that names them. Its kernels' names tell which are
 * defined, and one launch gives their values. What the driver does not answer is left out, and the
 * loader then does not take the compiled code for the driver's own. */
#ifndef CLP_ASK_H
#define CLP_ASK_H

#include "base/index.h"
#include "device/device.h"

#define CLP_DRIVER_MACRO_FLAG "--driver-macro="
#define CLP_ASKED_FLAG "--asked="

/* Adds the driver's answers under these options: "NAME=TEXT" for a macro that it defines, the query
 * itself for one such as __has_builtin(NAME) that holds, and "-NAME" for what is undefined or
 * false.
 */
void clp_ask_driver(cl_context context, const clp_device *device, const clp_list *options,
                    const clp_list *names, clp_list *answers);

/* Asks about the names, and adds the answers as clpipe-cc's arguments. */
void clp_ask_compiler_args(cl_context context, const clp_device *device, const clp_list *options,
                           const clp_index *names, clp_list *args);
/* The same, about those that a source in memory may test. */
void clp_ask_for_source(cl_context context, const clp_device *device, const clp_list *options,
                        clp_span source, clp_list *args);

#endif
