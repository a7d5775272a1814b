/* OpenCL's builtin functions as SPIR names them, with Itanium mangling. */
#ifndef PASSES_BUILTINS_H
#define PASSES_BUILTINS_H

#include "ir/ir.h"

enum { BUILTIN_MAX_ARGS = 6 };

/* The name inside a mangled one: "clz" for _Z3clzj. Empty when `mangled` is not mangled so. */
clp_span mangled_base_name(const char *mangled);
/* The same, and empty too unless that is the name of a builtin. */
clp_span builtin_base_name(const char *mangled);
/* That name, of what the instruction calls. Empty for anything but a call of a declared builtin. */
clp_span builtin_called_by(LLVMValueRef instruction);
/* Whether a driver supplies the function of this name. */
bool builtin_is_known(const char *name);

/* One parameter of a mangled name. */
typedef struct {
    char scalar[3]; /* the mangled element type, such as "j" or "Dh" */
    unsigned lanes; /* 1 for a scalar */
    bool is_pointer;
    char qualifiers[16]; /* of what it points to, such as "U3AS1K" */
} builtin_param;

typedef struct {
    char name[64];
    builtin_param params[BUILTIN_MAX_ARGS];
    unsigned count;
} builtin_signature;

/* False unless every parameter is a number, a vector, or a pointer to one. */
bool builtin_parse(const char *mangled, builtin_signature *signature);
void builtin_mangle(const builtin_signature *signature, clp_buf *name);
/* Calls the builtin, declaring it if need be. */
LLVMValueRef builtin_call(LLVMBuilderRef b, const builtin_signature *signature, LLVMTypeRef result,
                          LLVMValueRef *args);
/* The same, for one whose parameters a signature cannot hold. */
LLVMValueRef builtin_call_mangled(LLVMBuilderRef b, const char *name, LLVMTypeRef result,
                                  LLVMValueRef *args, unsigned count);
/* Calls a builtin that reads no memory and returns the type of its first argument. Integers are
 * passed as unsigned if that first argument is one, else as signed. */
LLVMValueRef builtin_call_pure(LLVMBuilderRef b, const char *name, LLVMValueRef *args,
                               unsigned count);
/* The same, with the integers passed as `is_signed` says. */
LLVMValueRef builtin_call_pure_as(LLVMBuilderRef b, const char *name, LLVMValueRef *args,
                                  unsigned count, bool is_signed);
/* Calls a builtin that has the attributes of the one that `call` calls. */
LLVMValueRef builtin_call_like(LLVMBuilderRef b, LLVMValueRef call,
                               const builtin_signature *signature, LLVMTypeRef result,
                               LLVMValueRef *args);

/* Gives what replaces the call, or NULL when calls of that builtin may stay. */
typedef LLVMValueRef builtin_rule(LLVMValueRef call, const builtin_signature *signature);
/* Applies the rule to every call of a builtin, and to the calls that it makes. */
void builtin_rewrite_calls(LLVMModuleRef module, builtin_rule *rule);

#endif
