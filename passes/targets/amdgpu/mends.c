/* The table of the mends for AMD's back end. The first rows run before the back end, and those with
 * `precedes` run among its passes. A row without `llvms` is for every LLVM. The numbers in comments
 * are those of the reports in llvm-project's tracker. */
#include "targets/amdgpu/mends.h"

#include <string.h>

/* The back end's passes that mends precede, in the order in which they run. GPU_OFFSET_PASS comes
 * between the first two. */
#define ARRAY_PASS "AMDGPU Promote Alloca"
#define NARROWING_PASS "AMDGPU IR optimizations"
#define BRANCH_PASS "Structurize control flow"

const named_pass AMDGPU_MENDS[] = {
    {"amd-division", "divide floats to the 2.5 ulp that OpenCL asks, where denormals are kept",
     .run = amdgpu_divide_floats, .llvms = {15, 15}},
    {"amd-arrays", "clear small private arrays by element, so that they can stay in registers",
     .run = amdgpu_clear_by_element},
    {"amd-moves", "give a long memmove one address space", /* 200469 */
     .run_function = gpu_move_in_one_space},
    {"amd-size-goals", "keep the back end from calling memset for small code",
     .run_function = gpu_drop_size_goals, .llvms = {15, 15}},
    {"amd-local-places", "leave the places of local variables out of the debug data",
     .run = amdgpu_forget_local_places, .llvms = {15, 15}},
    {"amd-narrow-products", "leave products of 24 bits to the last step", /* 198729 */
     .run = amdgpu_multiply_late, .llvms = {18, 22}},
    {"amd-dot-products", "keep products of bytes from becoming v_dot4", /* 198412, 216015 */
     .run_function = amdgpu_avoid_dot_products, .llvms = {18, 22}},
    {"amd-logic-tables", "keep and, or and xor from becoming v_bitop3", /* 198556 */
     .run_function = amdgpu_avoid_logic_tables, .llvms = {22, 22}},
    {"amd-generic-offsets", "add a constant to a generic pointer before it is used", /* 131863 */
     .run_function = amdgpu_avoid_generic_offsets, .llvms = {15, 19}},

    {"amd-loaded-indexes", "let an element of a private array be an index", /* 123173 */
     .run_function = amdgpu_freeze_loaded_indexes, .precedes = ARRAY_PASS},

    {"amd-indexes", "keep a constant inside an index that may wrap", /* 62379, 183402, 221381 */
     .run_function = gpu_guard_indexes, .precedes = GPU_OFFSET_PASS},
    {"amd-differences", "keep a widened b - a from becoming a - b",
     .run_function = gpu_guard_differences, .llvms = {15, 15}, .precedes = GPU_OFFSET_PASS},

    /* 80622, 194829, 196418, 202753, 203436, 204469 */
    {"amd-dividends", "keep a division of integers from going through floats",
     .run_function = amdgpu_hide_dividends, .precedes = NARROWING_PASS},
    {"amd-masked-ids", "keep a masked local id different for each work-item",
     .run_function = amdgpu_hide_masked_ids, .llvms = {18, 22}, .precedes = NARROWING_PASS},
    {"amd-signed-zeros", "keep the sign of a zero in 0 - x and in a half's product", /* 214544 */
     .run_function = amdgpu_keep_signs_of_zeros, .llvms = {18, 22}, .precedes = NARROWING_PASS},

    {"amd-factors", "keep the high half of a product unsigned", /* 105831 */
     .run_function = amdgpu_hide_factors, .llvms = {15, 18}, .precedes = BRANCH_PASS},
    {"amd-sign-bytes", "keep copies of a sign out of moves of bytes", /* 198491, 198708 */
     .run_function = amdgpu_hide_sign_bytes, .precedes = BRANCH_PASS},
    {"amd-ors", "split an or into words", .run_function = amdgpu_split_ors,
     .precedes = BRANCH_PASS},
    {"amd-short-pairs", "keep a constant of unequal shorts out of the instruction", /* 76522 */
     .run_function = amdgpu_hide_short_pairs, .llvms = {15, 15}, .precedes = BRANCH_PASS},
    {"amd-compared-constants", "keep a NaN from standing in for a constant", /* 213029 */
     .run_function = amdgpu_hide_compared_constants, .llvms = {22, 22}, .precedes = BRANCH_PASS},
    {"amd-own-maxima", "keep fmax(x, fabs(x)) from becoming x", /* 224517 */
     .run_function = amdgpu_hide_own_maxima, .precedes = BRANCH_PASS},
    {"amd-private-offsets", "add a constant to a private pointer before it is used", /* 70634 */
     .run_function = amdgpu_add_private_offsets, .llvms = {15, 19}, .precedes = BRANCH_PASS},
    {"amd-frame-choices", "keep a choice of private addresses from losing its condition",
     .run_function = amdgpu_hide_frame_choices, .llvms = {18, 22}, .precedes = BRANCH_PASS},
    {"amd-phi-values", "keep the value of an else in its own block",
     .run_function = amdgpu_pin_phi_values, .llvms = {22, 22}, .precedes = BRANCH_PASS},
    {0},
};

/* The optimiser runs a form of ARRAY_PASS too, which has the same fault. LLVM 15 gives that pass
 * only the name of its class. */
void amdgpu_mend_for_optimiser(const char *pass, LLVMValueRef function)
{
    if (clp_starts_with(pass, "amdgpu-promote-alloca") || strstr(pass, "AMDGPUPromoteAlloca"))
        amdgpu_freeze_loaded_indexes(function);
}
