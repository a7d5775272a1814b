/* Says which of this folder's passes a device gets, and where. runtime/device/profile.c writes the
 * words that choose them, from the table of drivers. */
#include "targets/cpu/cpu.h"

const named_pass CPU_PASSES[] = {
    {"expand-builtins", "turn min, max and conversions of integers into instructions",
     .run = pass_expand_builtins},
    {"expand-more-builtins", "also clamp, abs, select, saturations, and min and max of floats",
     .run = pass_expand_more_builtins},
    {"expand-full-products", "turn mul24 and mad24 into products of 32 bits",
     .run = pass_expand_full_products},
    {"expand-cut-products", "the same, but cut each signed factor to 24 bits, as mul24(x, 1)",
     .run = pass_expand_cut_products},
    {"hide-negated-ids", "keep n - 1 - id apart from the multiples of that id",
     .run_function = pass_hide_negated_ids},
    {"keep-own-vectors", "hint against vectorising a kernel with a scalar path for its borders",
     .run_function = pass_keep_own_vectors},
    {"version-cuts", "copy a kernel's body, for launches in which the cut factors fit",
     .run_function = pass_version_cuts},
    {"settle-cuts", "turn the cuts that are left into shifts", .run_function = pass_settle_cuts},
    {"sign-indexes", "widen an index that is not negative by its sign, not with zeros",
     .run_function = pass_sign_indexes},
    {"index-rows", "turn an offset in bytes into the address of a row, indexed by the id",
     .run_function = pass_index_rows},
    {"fuse-multiply-adds", "turn a * b + c and mad into fma",
     .run_function = pass_fuse_multiply_adds},
    {0},
};

static const struct {
    const char *pass;   /* NULL for LLVM's preset */
    const char *word;   /* that the device's profile must have, or NULL */
    const char *levels; /* NULL for all */
} ORDER[] = {
    {"expand-builtins", NULL, NULL},
    {"expand-more-builtins", "calls=vary", NULL},
    {"expand-full-products", "mul24=full", NULL},
    {"expand-cut-products", "mul24=cut", NULL},
    /* As at -O3, a helper gets a struct's fields as values before it is simplified. Its tests of
     * them then keep a shape that the driver makes about a tenth faster. */
    {"cgscc(argpromotion)", "lanes=items", "2"},
    {NULL, NULL, NULL},
    {"hide-negated-ids", "lanes=items", NULL},
    {"keep-own-vectors", "lanes=items", NULL},
    {"version-cuts", "mul24=cut", "2 3"},
    {"settle-cuts", "mul24=cut", NULL},
    {"sign-indexes", "lanes=items", NULL},
    {"index-rows", "lanes=items", NULL},
    {"fuse-multiply-adds", "mad=fused", NULL},
};

void cpu_write_preset(const char *level, const char *device, clp_buf *passes)
{
    for (size_t i = 0; i < CLP_COUNT(ORDER); i++) {
        if (ORDER[i].word && !clp_has_word(device, ORDER[i].word))
            continue;
        if (ORDER[i].levels && !clp_has_word(ORDER[i].levels, level))
            continue;
        if (passes->size)
            clp_buf_putc(passes, ',');
        if (ORDER[i].pass)
            clp_buf_puts(passes, ORDER[i].pass);
        else
            clp_buf_printf(passes, "default<O%s>", level);
    }
}

/* These two passes share the loads whose addresses they can see to be the same. */
void cpu_before_pass(const char *pass, LLVMValueRef function)
{
    if (clp_equal(pass, "early-cse") || clp_equal(pass, "gvn"))
        drop_needless_cuts(function);
}
