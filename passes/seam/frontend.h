/* Clang, from source text to an unoptimised module. The caller supplies the arguments and every
 * file's text, and hears of includes, macros and errors. Diagnostics go to standard error.
 *
 * Some decisions stay in C++, since they are made on Clang's syntax tree or tokens while it parses,
 * and C can see neither: which declarations get code (reach.hpp), which inline bodies are kept and
 * when lines are tracked (frontend.cpp), which builtins are in sight (overloads.hpp), and what
 * counts as a test of a macro (macros.hpp). They follow from the language, and have no
 * thresholds. */
#ifndef SEAM_FRONTEND_H
#define SEAM_FRONTEND_H

#include "seam/support.h"

LLVM_C_EXTERN_C_BEGIN

/* What the preprocessor has seen of macros. It is valid during the hook `parsed`. */
typedef struct seam_macros seam_macros;
/* Whether the source has tested or used the name, be it defined or not. */
bool seam_has_seen_macro(const seam_macros *macros, const char *name);

/* A question that the source put to its surroundings: a name that it tested, expanded or passed to
 * a macro, at a point where it had not itself defined or undefined that name. A query
 * such as __has_builtin(NAME) is a question too, which is spelled so, and is defined if it held. */
typedef struct {
    const char *name;
    bool is_defined;
    const char *value; /* the macro's text, if it was expanded, or else NULL */
    bool is_guard;     /* the name was not defined, and is a header's include guard */
} seam_test;

/* Calls `add` for each such name, in the order of their first tests. */
void seam_list_tests(const seam_macros *macros, void (*add)(void *user, const seam_test *test),
                     void *user);
/* Gives each identifier that the source has outside skipped text, or made with ##, and perhaps a
 * few more. Without `wants_declared`, it leaves out those that only name the source's own types,
 * variables and helpers. */
void seam_list_names(const seam_macros *macros, bool wants_declared,
                     void (*add)(void *user, const char *name), void *user);

typedef struct {
    const char *const *args; /* for clang -cc1, the input's path among them */
    size_t arg_count;
    /* The path of a file that is included first, and the folder of clpipe's own headers. Macros
     * that these test do not count as tested by the source. */
    const char *prelude, *own_headers;
    void *user; /* is passed to the hooks that take it */
    /* Gives a file's text, which must end in a NUL that `size` does not count, and must outlive
     * the call to the front end. False when `path` is no readable file. */
    bool (*read_file)(void *user, const char *path, const char **text, size_t *size);
    /* Optional. Hears of each #include that was followed. */
    void (*included)(void *user, const char *includer, unsigned line, const char *path);
    /* Optional. Is called when the whole file has been parsed. */
    void (*parsed)(void *user, const seam_macros *macros);
    /* Optional. Only the kernels that it accepts, and what they reach, get code. */
    bool (*wants_kernel)(void *user, const char *name);
    /* Optional. Hears of each function of the module that the source declares, outside Clang's
     * headers. */
    void (*declared)(LLVMValueRef function);
    /* Instructions get source lines when a loop has an unroll hint, or always if this is set. */
    bool always_track_lines;
    unsigned bracket_depth;  /* 0 for Clang's own; its versions spell the option differently */
    bool is_silent;          /* no diagnostic is printed */
    seam_writer diagnostics; /* Optional. It gets them in place of standard error. */
    /* Optional. Gets the text of each error, whether or not that is printed. */
    void (*met_error)(const char *text);
} seam_frontend;

/* A module has metadata of this name if its source turns FP_CONTRACT off anywhere. Clang itself
 * leaves no trace of that but a missing llvm.fmuladd. */
#define SEAM_CONTRACTION_OFF "clpipe.contraction.off"

/* NULL after an error. */
LLVMModuleRef seam_compile(const seam_frontend *frontend, LLVMContextRef context);
/* Only preprocesses, and writes the text as -E does. */
bool seam_preprocess(const seam_frontend *frontend, seam_writer out);

LLVM_C_EXTERN_C_END

#endif
