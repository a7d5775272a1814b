#include "legalise/legalise.h"

/* Each step may emit what a later one removes, but never what an earlier one does. */
static const struct {
    bool (*on_module)(LLVMModuleRef, clp_buf *);
    bool (*on_function)(LLVMValueRef, clp_buf *);
} STEPS[] = {
    {.on_module = legalise_functions},  {.on_function = legalise_arguments},
    {.on_function = legalise_freeze},   {.on_module = legalise_intrinsics},
    {.on_function = legalise_vectors},  {.on_function = legalise_integers},
    {.on_function = legalise_booleans}, {.on_module = legalise_globals},
    {.on_function = legalise_pointers}, {.on_module = legalise_samplers},
    {.on_function = legalise_images},   {.on_function = legalise_selects},
    {.on_function = legalise_blocks},
};

bool legalise(LLVMModuleRef module, clp_buf *error)
{
    for (size_t i = 0; i < CLP_COUNT(STEPS); i++) {
        if (STEPS[i].on_module && !STEPS[i].on_module(module, error))
            return false;
        FOR_FUNCTIONS (function, module)
            if (STEPS[i].on_function && !LLVMIsDeclaration(function) &&
                !STEPS[i].on_function(function, error))
                return false;
    }
    return true;
}
