// The sub-group and work-group functions, for a few types. ../groups.c makes those of all other
// types from these.
//
// A sub-group is a warp: 32 work-items, called lanes, in the order of their linear ids. A group's
// last warp may be partial. A mask has a bit for each lane, and each instruction for a warp takes
// the mask of the lanes that join in.
#include "device.h"
#include "folds.h"

BUILTIN size_t get_local_linear_id(void);
// Local memory with 8 bytes for each warp of the group. ../groups.c defines this.
local void *__group_scratch(void);

// The hardware waits for no lane that does not exist, so this mask serves a partial warp too.
#define ALL 0xffffffffu
#define HELPER BUILTIN static

HELPER uint lane(void) { return __nvvm_read_ptx_sreg_laneid(); }
HELPER uint group_size(void) { return get_local_size(0) * get_local_size(1) * get_local_size(2); }
// The lanes that came the same way through the program's branches.
HELPER uint active(void)
{
    uint mask;
    __asm volatile("activemask.b32 %0;" : "=r"(mask));
    return mask;
}
// The highest and the lowest lane of a mask. For an empty mask they give -1 and 32.
HELPER int highest(uint mask) { return 31 - (int)clz(mask); }
HELPER int lowest(uint mask) { return popcount(~mask & (mask - 1)); }
// The mask of the lanes below lane `count`.
HELPER uint below(uint count) { return count < WARP_SIZE ? (1u << count) - 1 : ALL; }

BUILTIN uint get_sub_group_local_id(void) { return lane(); }
BUILTIN uint get_sub_group_id(void) { return (uint)get_local_linear_id() / WARP_SIZE; }
BUILTIN uint get_num_sub_groups(void) { return (group_size() + WARP_SIZE - 1) / WARP_SIZE; }
BUILTIN uint get_enqueued_num_sub_groups(void) { return get_num_sub_groups(); }
BUILTIN uint get_max_sub_group_size(void) { return WARP_SIZE; }
BUILTIN uint get_sub_group_size(void)
{
    return min(group_size() - get_sub_group_id() * WARP_SIZE, (uint)WARP_SIZE);
}

// Votes and ballots.

#define BALLOT __nvvm_vote_ballot_sync
BUILTIN int sub_group_all(int x) { return __nvvm_vote_all_sync(ALL, x != 0); }
BUILTIN int sub_group_any(int x) { return __nvvm_vote_any_sync(ALL, x != 0); }
BUILTIN int sub_group_non_uniform_all(int x) { return __nvvm_vote_all_sync(active(), x != 0); }
BUILTIN int sub_group_non_uniform_any(int x) { return __nvvm_vote_any_sync(active(), x != 0); }
BUILTIN int sub_group_elect(void) { return lane() == lowest(active()); }
BUILTIN int work_group_all(int x) { return __nvvm_bar0_and(x); }
BUILTIN int work_group_any(int x) { return __nvvm_bar0_or(x); }

// Drops the lanes that a partial warp lacks.
HELPER uint existing(uint mask) { return mask & below(get_sub_group_size()); }
HELPER uint4 as_ballot(uint mask) { return (uint4)(mask, 0, 0, 0); }
BUILTIN uint4 sub_group_ballot(int x) { return as_ballot(BALLOT(active(), x != 0)); }
BUILTIN int sub_group_inverse_ballot(uint4 x) { return x.x >> lane() & 1; }
BUILTIN int sub_group_ballot_bit_extract(uint4 x, uint i) { return x[i / 32 & 3] >> i & 1; }
BUILTIN uint sub_group_ballot_bit_count(uint4 x) { return popcount(existing(x.x)); }
BUILTIN uint sub_group_ballot_inclusive_scan(uint4 x) { return popcount(x.x & below(lane() + 1)); }
BUILTIN uint sub_group_ballot_exclusive_scan(uint4 x) { return popcount(x.x & below(lane())); }
BUILTIN uint sub_group_ballot_find_lsb(uint4 x) { return lowest(existing(x.x)); }
BUILTIN uint sub_group_ballot_find_msb(uint4 x) { return highest(existing(x.x)); }
BUILTIN uint4 get_sub_group_eq_mask(void) { return as_ballot(1u << lane()); }
BUILTIN uint4 get_sub_group_lt_mask(void) { return as_ballot(below(lane())); }
BUILTIN uint4 get_sub_group_le_mask(void) { return as_ballot(below(lane() + 1)); }
BUILTIN uint4 get_sub_group_ge_mask(void) { return as_ballot(existing(~below(lane()))); }
BUILTIN uint4 get_sub_group_gt_mask(void) { return as_ballot(existing(~below(lane() + 1))); }

// Shuffles. The last operand of a __nvvm_shfl is the farthest lane that it may read from.

// The `x` of lane `i`. The instruction moves 32 bits, so a wider type takes two.
HELPER uint from(uint mask, uint x, uint i) { return __nvvm_shfl_sync_idx_i32(mask, x, i, 31); }
HELPER float from(uint mask, float x, uint i) { return as_float(from(mask, as_uint(x), i)); }
HELPER ulong from(uint mask, ulong x, uint i)
{
    return (ulong)from(mask, (uint)(x >> 32), i) << 32 | from(mask, (uint)x, i);
}
HELPER double from(uint mask, double x, uint i) { return as_double(from(mask, as_ulong(x), i)); }

BUILTIN uint sub_group_broadcast(uint x, uint i) { return from(ALL, x, i); }
BUILTIN uint sub_group_non_uniform_broadcast(uint x, uint i) { return from(active(), x, i); }
BUILTIN uint sub_group_broadcast_first(uint x)
{
    uint mask = active();
    return from(mask, x, lowest(mask));
}
BUILTIN uint sub_group_shuffle(uint x, uint i) { return from(active(), x, i); }
BUILTIN uint sub_group_shuffle_xor(uint x, uint i) { return __nvvm_shfl_sync_bfly_i32(active(), x, i, 31); }
BUILTIN uint sub_group_shuffle_down(uint x, uint i) { return __nvvm_shfl_sync_down_i32(active(), x, i, 31); }
BUILTIN uint sub_group_shuffle_up(uint x, uint i) { return __nvvm_shfl_sync_up_i32(active(), x, i, 0); }
BUILTIN uint sub_group_clustered_rotate(uint x, int by, uint cluster)
{
    return from(active(), x, (lane() & -cluster) | ((lane() + by) & (cluster - 1)));
}
BUILTIN uint sub_group_rotate(uint x, int by) { return sub_group_clustered_rotate(x, by, WARP_SIZE); }

// The second barrier keeps a later call from writing the slot before all have read it.
BUILTIN uint work_group_broadcast(uint x, size_t i)
{
    local uint *slot = __group_scratch();
    if (get_local_linear_id() == i)
        *slot = x;
    barrier(CLK_LOCAL_MEM_FENCE);
    x = *slot;
    barrier(CLK_LOCAL_MEM_FENCE);
    return x;
}
BUILTIN uint work_group_broadcast(uint x, size_t i, size_t j)
{
    return work_group_broadcast(x, j * get_local_size(0) + i);
}
BUILTIN uint work_group_broadcast(uint x, size_t i, size_t j, size_t k)
{
    return work_group_broadcast(x, i, k * get_local_size(1) + j);
}

// Reductions and scans. `op` and `kind` are those of folds.h, and are constants once these functions
// are inlined. Each function first makes an inclusive scan. A reduction is then the value of the last
// lane, and an exclusive scan is that of the lane before, or `identity` in the first lane.
//
//     __fold_warp      for a warp in which all lanes are active
//     __fold_active    for the active lanes of each `cluster` of neighbouring lanes
//     __fold_group     for a work-group

#define COMBINE_REALS(T)                                                                    \
    HELPER T combine(uint op, T a, T b)                                                     \
    {                                                                                       \
        return op == FOLD_ADD ? a + b : op == FOLD_MUL ? a * b                              \
             : op == FOLD_MIN ? fmin(a, b) : fmax(a, b);                                    \
    }
#define COMBINE_INTEGERS(T, S)                                                              \
    HELPER T combine(uint op, T a, T b)                                                     \
    {                                                                                       \
        switch (op) {                                                                       \
        case FOLD_ADD: return a + b;                                                        \
        case FOLD_MUL: return a * b;                                                        \
        case FOLD_MIN: return a < b ? a : b;                                                \
        case FOLD_MAX: return a > b ? a : b;                                                \
        case FOLD_AND: return a & b;                                                        \
        case FOLD_OR: return a | b;                                                         \
        case FOLD_XOR: return a ^ b;                                                        \
        case FOLD_SIGNED_MIN: return (S)a < (S)b ? a : b;                                   \
        default: return (S)a > (S)b ? a : b;                                                \
        }                                                                                   \
    }
COMBINE_REALS(float)
COMBINE_REALS(double)
COMBINE_INTEGERS(uint, int)
COMBINE_INTEGERS(ulong, long)

// A scan takes five steps. In each, a lane combines its value with that from `step` lanes before.
#define EACH_STEP _Pragma("unroll") for (uint step = 1; step < WARP_SIZE; step *= 2)
#define FOLDS(T)                                                                            \
    /* A lane reads only from lower lanes, so this serves a partial warp too. */            \
    BUILTIN T __fold_warp(T x, T identity, uint op, uint kind, uint cluster)                \
    {                                                                                       \
        EACH_STEP {                                                                         \
            T both = combine(op, from(ALL, x, lane() - step), x);                           \
            x = lane() >= step ? both : x;                                                  \
        }                                                                                   \
        if (kind == FOLD_INCLUSIVE)                                                         \
            return x;                                                                       \
        x = from(ALL, x, kind == FOLD_REDUCE ? get_sub_group_size() - 1 : lane() - 1);      \
        return kind == FOLD_REDUCE || lane() ? x : identity;                                \
    }                                                                                       \
    /* Each active lane links to the one before it, and each step doubles the links' reach. */ \
    BUILTIN T __fold_active(T x, T identity, uint op, uint kind, uint cluster)              \
    {                                                                                       \
        uint mask = active(), peers = mask & below(cluster) << (lane() & -cluster);         \
        int before = highest(peers & below(lane())), link = before;                         \
        EACH_STEP if (step < cluster) {                                                     \
            uint source = link < 0 ? lane() : link;                                         \
            T both = combine(op, from(mask, x, source), x);                                 \
            x = link < 0 ? x : both;                                                        \
            link = from(mask, (uint)link, source);                                          \
        }                                                                                   \
        if (kind == FOLD_INCLUSIVE)                                                         \
            return x;                                                                       \
        uint wanted;                                                                        \
        if (kind == FOLD_REDUCE)                                                            \
            wanted = highest(peers);                                                        \
        else                                                                                \
            wanted = before < 0 ? lane() : before;                                          \
        x = from(mask, x, wanted);                                                          \
        return kind == FOLD_REDUCE || before >= 0 ? x : identity;                           \
    }                                                                                       \
    /* Each warp scans itself and posts its total. Then it adds those of the earlier warps. */ \
    BUILTIN T __fold_group(T x, T identity, uint op, uint kind, uint cluster)               \
    {                                                                                       \
        local T *totals = __group_scratch();                                                \
        x = __fold_warp(x, identity, op, FOLD_INCLUSIVE, cluster);                          \
        if (lane() == get_sub_group_size() - 1)                                             \
            totals[get_sub_group_id()] = x;                                                 \
        barrier(CLK_LOCAL_MEM_FENCE);                                                       \
        uint warps = kind == FOLD_REDUCE ? get_num_sub_groups() : get_sub_group_id();       \
        T earlier = warps ? totals[0] : identity;                                           \
        _Pragma("nounroll") for (uint i = 1; i < warps; i++)                                \
            earlier = combine(op, earlier, totals[i]);                                      \
        barrier(CLK_LOCAL_MEM_FENCE);                                                       \
        if (kind == FOLD_EXCLUSIVE)                                                         \
            x = from(ALL, x, lane() - 1);                                                   \
        if (kind == FOLD_REDUCE || (kind == FOLD_EXCLUSIVE && !lane()))                     \
            return earlier;                                                                 \
        return warps ? combine(op, earlier, x) : x;                                         \
    }                                                                                       \
    BUILTIN int __all_equal(T x)                                                            \
    {                                                                                       \
        uint mask = active();                                                               \
        return __nvvm_vote_all_sync(mask, x == from(mask, x, lowest(mask)));                \
    }
FOLDS(uint)
FOLDS(ulong)
FOLDS(float)
FOLDS(double)
