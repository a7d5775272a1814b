/* Keeps clGetKernelArgInfo working for a program that was made from a binary or an image.
 *
 * A driver need describe the arguments of kernels only if it built their source. So the layer
 * stores the driver's answers with a cached binary, as the text of format/signature.h, which is
 * also what clpipe's compiler puts in a bundle. It later answers from that text. */
#ifndef CLP_LAYER_ARGUMENT_INFO_H
#define CLP_LAYER_ARGUMENT_INFO_H

#include "format/signature.h"
#include "layer/common/reply.h"

/* Appends the signatures of a program of the driver's, as far as the driver gives them. */
void layer_describe_kernels(cl_program program, clp_buf *signatures);
/* Answers clGetKernelArgInfo. */
cl_int layer_answer_argument(const clp_argument *argument, cl_kernel_arg_info name,
                             layer_reply reply);

#endif
