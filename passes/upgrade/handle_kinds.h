/* The table of OpenCL's opaque types, the *handles*, and the ways in which IR has spelt them:
 *
 *                SPIR 1.2                   Clang 15                Clang 17 and later
 *   an image     %opencl.image2d_array_t *  ..._array_ro_t *        target("spirv.Image")
 *   mangled      ocl_image2darray           ocl_image2d_array_ro    the same
 *   a sampler    i32                        %opencl.sampler_t *     target("spirv.Sampler")
 *
 * From LLVM 17 on, the reader turns each of the pointers there into a plain `ptr`. */
#ifndef PASSES_HANDLE_KINDS_H
#define PASSES_HANDLE_KINDS_H

#include "ir/ir.h"

/* The access qualifiers of images and pipes. They are bits, so that a set of them can say what is
 * still possible. */
enum {
    HANDLE_READ_ONLY = 1,
    HANDLE_WRITE_ONLY = 2,
    HANDLE_READ_WRITE = 4,
    HANDLE_ANY_ACCESS = HANDLE_READ_ONLY | HANDLE_WRITE_ONLY | HANDLE_READ_WRITE,
};

typedef enum { HANDLE_IMAGE, HANDLE_SAMPLER, HANDLE_PIPE, HANDLE_OTHER } handle_family;

typedef struct {
    const char *name; /* as in OpenCL C, without "_t" */
    handle_family family;
    unsigned space;      /* into which a typed pointer points */
    const char *spirv;   /* the name of the type from LLVM 17 on */
    unsigned dimensions; /* SPIR-V's number for those of an image */
} handle_row;

/* A handle's type, as far as it is known. */
typedef struct {
    const handle_row *row; /* NULL for what is no handle */
    unsigned accesses;     /* always HANDLE_ANY_ACCESS for a type that has no qualifier */
} handle_kind;

/* The kind that has this name in any of the spellings above, without "opencl." or "ocl_". */
handle_kind handle_kind_named(clp_span name);
/* The kind that a type says it is. A plain pointer or number says none. */
handle_kind handle_kind_of_type(LLVMTypeRef type);
/* The kind that a kernel's metadata gives to its parameter `index`. */
handle_kind handle_kind_of_argument(LLVMValueRef kernel, unsigned index);

/* Whether the kind is one type, which it is not while several accesses are possible. */
bool handle_is_settled(handle_kind kind);
/* Keeps one of the kind's accesses: one of `preferred` if it can, and else the first. */
handle_kind handle_settle(handle_kind kind, unsigned preferred);
/* "ro", "wo" or "rw", for a settled image or pipe. */
const char *handle_access_suffix(handle_kind kind);
/* Appends the name of the struct to which a typed pointer of a settled kind points. */
void handle_struct_name(handle_kind kind, clp_buf *name);
/* Makes a kernel's metadata name the type and the access of each image and sampler that it takes.
 * Later stages and drivers go by that, and old IR may have only a typedef's name there, or
 * nothing. */
void handle_describe_arguments(LLVMValueRef kernel);
/* The same as OpenCL C spells it, such as "read_only". */
const char *handle_access_qualifier(handle_kind kind);
/* Whether this is a target type whose null has all bits set in SPIR, as CLK_NULL_EVENT has. */
bool handle_null_is_all_ones(LLVMTypeRef type);
/* Whether an operand of the instruction is the null of the handle of that name, in either
 * spelling. */
bool handle_uses_null(LLVMValueRef at, const char *name);
/* The type that this build's Clang gives to a settled kind. */
LLVMTypeRef handle_type(LLVMContextRef context, handle_kind kind);
/* Whether `type` is that type. With typed pointers a link may have made copies of it, which
 * count. */
bool handle_has_type(handle_kind kind, LLVMTypeRef type);

#endif
