/* The table of mends. Those without `precedes` or `edit` run first, in this order. Those with
 * `precedes` run inside the back end, before its pass of that name, and those with `edit` run on
 * the PTX. `llvms` gives the first and the last LLVM that need a mend; without it, all do. A number
 * in a comment is that of the fault's report at llvm-project. */
#include "targets/nvptx/mends.h"

/* The name of the back end's last pass on IR. */
#define LAST_PASS "Lower aggregate copies/intrinsics into loops"

const named_pass NVPTX_MENDS[] = {
    {"nvptx-scalars", "put an address or a half in an initialiser into an array",
     .run = nvptx_wrap_scalars},
    {"nvptx-vector-padding", "give the 3-vectors in variables their fourth lane", /* 201246 */
     .run = nvptx_pad_vectors},
    {"nvptx-arguments", "pass packed structs and char2 as integers", /* 82562, 128853 */
     .run = nvptx_pass_as_integers, .llvms = {15, 19}},
    {"nvptx-struct-arguments", "keep a helper from using the address of its parameter",
     .run = gpu_pass_structs_as_integers, .llvms = {22, 22}},
    {"nvptx-names", "give variables and helpers names that PTX allows",
     .run = nvptx_rename_symbols},
    {"nvptx-half-division", "round the quotients of halves correctly", .run = nvptx_divide_halves},
    {"nvptx-loop-headers", "keep ptxas from parting a warp in a loop with a barrier",
     .run = nvptx_pin_loop_headers},
    {"nvptx-size-goals", "keep the back end from calling memset for small code",
     .run_function = gpu_drop_size_goals},
    {"nvptx-traps", "end the work-item where a block has no way on", /* 67478 */
     .run_function = nvptx_exit_at_dead_ends, .llvms = {15, 15}},
    {"nvptx-moves", "turn a long memmove into loops", /* 200469 */
     .run_function = gpu_expand_moves},
    {"nvptx-copies", "copy and fill memory in wide pieces", .run_function = nvptx_widen_copies},
    {"nvptx-bit-loads", "load a variable of one bit as one byte", /* 99392 */
     .run_function = nvptx_load_bits_as_bytes, .llvms = {15, 18}},

    {"nvptx-indexes", "keep a constant inside an index that may wrap", /* 62379, 183402, 221381 */
     .run_function = gpu_guard_indexes, .precedes = GPU_OFFSET_PASS},
    {"nvptx-differences", "keep a widened b - a from becoming a - b",
     .run_function = gpu_guard_differences, .llvms = {15, 15}, .precedes = GPU_OFFSET_PASS},

    {"nvptx-null-local", "keep a null pointer null between local and generic",
     .run_function = nvptx_keep_null_local, .precedes = LAST_PASS},
    {"nvptx-volatiles", "let ptxas see that a volatile integer is private",
     .run_function = nvptx_name_volatile_space, .llvms = {15, 19}, .precedes = LAST_PASS},
    {"nvptx-large-loads", "keep a large load and its store from becoming a loop", /* 201177 */
     .run_function = nvptx_keep_large_loads, .precedes = LAST_PASS},
    {"nvptx-lanes", "keep a vector whole where a lane is chosen at run time",
     .run_function = nvptx_keep_vector_loads, .llvms = {15, 19}, .precedes = LAST_PASS},
    {"nvptx-half-loads", "keep a load of halves apart from their widening", /* 63436 */
     .run_function = nvptx_keep_half_loads, .llvms = {15, 19}, .precedes = LAST_PASS},
    {"nvptx-byte-loads", "keep the alignment of a load of 16 bytes",
     .run_function = nvptx_load_bytes_as_words, .llvms = {18, 19}, .precedes = LAST_PASS},
    {"nvptx-swizzles", "make a longer vector of a 3-vector lane by lane",
     .run_function = nvptx_swizzle_by_lane, .llvms = {22, 22}, .precedes = LAST_PASS},
    {"nvptx-comparisons", "keep a comparison of vectors apart from its widening", /* 108969 */
     .run_function = nvptx_keep_comparisons, .llvms = {18, 19}, .precedes = LAST_PASS},
    {"nvptx-float-bits", "change the sign of a float's bits as an integer's", /* 219089 */
     .run_function = nvptx_keep_float_bits, .llvms = {18, 22}, .precedes = LAST_PASS},
    {"nvptx-top-shifts", "keep a shift into the sign from becoming a product", /* 200924 */
     .run_function = nvptx_let_shifts_overflow, .llvms = {22, 22}, .precedes = LAST_PASS},
    {"nvptx-guarded-shifts", "keep the test of a shift's count", /* 201165 */
     .run_function = nvptx_keep_shift_guards, .llvms = {22, 22}, .precedes = LAST_PASS},
    {"nvptx-distances", "keep a great unsigned distance from becoming an abs",
     .run_function = nvptx_hide_distances, .llvms = {22, 22}, .precedes = LAST_PASS},
    {"nvptx-abs", "keep one instruction for an abs that nvptx-assembler need not mend",
     .run_function = nvptx_keep_safe_abs, .precedes = LAST_PASS},
    {"nvptx-apart", "keep a suspect function's instructions from joining into mul.wide or bfe",
     .run_function = nvptx_keep_apart, .llvms = {15, NVPTX_LLVM_THAT_JOINS_WRONGLY},
     .precedes = LAST_PASS},

    {"nvptx-rotations", "take the count of a rotation of 64 bits modulo 64", /* 89399 */
     .edit = nvptx_mend_rotations, .llvms = {15, 18}},
    {"nvptx-handles", "declare images and samplers as OpenCL passes them",
     .edit = nvptx_mend_handles},
    {"nvptx-assembler", "spell otherwise the instructions that ptxas gets wrong", /* 160482 */
     .edit = nvptx_avoid_assembler_faults},
    {0},
};
