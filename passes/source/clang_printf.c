/* Older Clangs, 15 among them, declare printf with C++'s linkage, a name that no driver has. */
#include "source/clang.h"

void pass_unmangle_printf(LLVMModuleRef module)
{
    LLVMValueRef mangled = LLVMGetNamedFunction(module, "_Z6printfPU3AS2Kcz");
    if (mangled)
        ir_set_name(mangled, "printf");
}
