#include "source/clang.h"

#include "optimise/prune.h"

/* Older Clangs, 15 among them, declare printf with C++'s linkage, a name that no driver has. */
static void unmangle_printf(LLVMModuleRef module)
{
    LLVMValueRef mangled = LLVMGetNamedFunction(module, "_Z6printfPU3AS2Kcz");
    if (mangled)
        ir_set_name(mangled, "printf");
}

const named_pass CLANG_PASSES[] = {
    {"clang-printf", "give C++'s printf its plain name", .run = unmangle_printf},
    {"clang-inline-bodies", "make C99 inline bodies definitions", .run = pass_keep_inline_bodies},
    {"clang-destructors", "drop the destructors of global objects", .run = pass_drop_destructors},
    {"clang-casts", "mend wrong casts between address spaces", .run = pass_clang_casts},
    {0},
};
