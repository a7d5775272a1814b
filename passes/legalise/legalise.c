#include "legalise/legalise.h"

/* The order matters. A pass may build things that a later pass removes, but must not build anything
 * that an earlier pass has removed. */
const named_pass LEGALISE_PASSES[] = {
    {"legalise-locals", "pass local variables to the helpers that name them",
     .run = legalise_locals},
    {"legalise-functions", "set calling conventions, and inline functions with odd signatures",
     .try_module = legalise_functions},
    {"legalise-triples", "let drivers inline the functions that pass vectors of three",
     .run = legalise_triples},
    {"legalise-arguments", "copy a struct argument that its kernel writes to",
     .run_function = legalise_arguments},
    {"legalise-loops", "give each loop one entry", .run_function = legalise_loops},
    {"legalise-freeze", "drop freeze, and the flags that made it necessary",
     .run_function = legalise_freeze},
    {"legalise-intrinsics", "turn intrinsics into instructions and builtins",
     .try_module = legalise_intrinsics},
    {"legalise-halves", "make vstorea_half3 store three halves, not four",
     .run = legalise_three_halves},
    {"legalise-overflows", "compute abs and mad_sat of ints and longs without the driver's",
     .run = legalise_overflows},
    {"legalise-early-returns", "hide from a driver the early returns that it gets wrong",
     .run_function = legalise_early_returns},
    {"legalise-spaces", "cast between named address spaces by way of generic",
     .run_function = legalise_spaces},
    {"legalise-vectors", "split vectors of odd lengths", .try_function = legalise_vectors},
    {"legalise-integers", "split integers of odd widths", .try_function = legalise_integers},
    {"legalise-booleans", "keep booleans out of arithmetic and memory",
     .run_function = legalise_booleans},
    {"legalise-globals", "move tables out of private memory", .try_module = legalise_globals},
    {"legalise-pointers", "turn odd types in memory, and steps into vectors, into bytes",
     .try_function = legalise_pointers},
    {"legalise-samplers", "make each sampler from a constant", .try_module = legalise_samplers},
    {"legalise-images", "turn a choice of images or samplers into a choice of calls",
     .try_function = legalise_images},
    {"legalise-selects", "select vectors by lane, and aggregates by member",
     .run_function = legalise_selects},
    {"legalise-blocks", "order blocks, merge repeated edges, and put variables first",
     .try_function = legalise_blocks},
    {"legalise-bounds",
     "test a loop's inclusive bound with max, not with <= or >=", .run_function = legalise_bounds},
    {"legalise-lifetimes", "mark where the life of each private array and struct starts",
     .run_function = legalise_lifetimes},
    {0},
};

bool legalise(LLVMModuleRef module, clp_buf *error)
{
    return named_pass_run_all(LEGALISE_PASSES, module, error);
}
