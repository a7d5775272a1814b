// For a GPU, Clang passes and returns a union as one member, and loses what lies in its padding.
// Right: 82758000
// REQUIRES: rocm-libraries
// RUN: for target in --emit=ptx "$rocm --arch=gfx906 --emit=hsaco"; do
// RUN:   clpipe --strict $target %s --stop-after=builtins -o - | FileCheck %s
// RUN: done
// CHECK: define {{.*}}[2 x i64] @makeGap(
// CHECK: define {{.*}} @sumGap({{.*}}[2 x i64]
// CHECK: define {{.*}}[1 x <4 x i32>] @makeLanes(
// CHECK: define {{.*}} @sumLanes({{.*}}[1 x <4 x i32>]
// CHECK: define {{.*}} @sumHolder({{.*}}<4 x i32>]
#define APART __attribute__((noinline))
typedef union { struct { uint x; ulong y; } wide; uint words[4]; } Gap;
typedef union { float3 lanes; uint words[4]; } Lanes;
typedef union { struct { uchar x; uint y; } wide[3]; uint words[7]; } Tail;
typedef union { struct { uchar x; ulong y; } wide[8]; uint words[32]; } Large;
typedef struct { ushort first; Gap gap; Lanes lanes; } Holder;

#define FUNCTIONS(T)                                                                               \
    APART T make##T(uint x)                                                                        \
    {                                                                                              \
        T made;                                                                                    \
        for (uint i = 0; i < sizeof made.words / 4; i++)                                           \
            made.words[i] = x * (2 * i + 3);                                                       \
        return made;                                                                               \
    }                                                                                              \
    T pass##T(uint x) { return make##T(x); }                                                       \
    APART uint sum##T(T given)                                                                     \
    {                                                                                              \
        uint sum = 0;                                                                              \
        for (uint i = 0; i < sizeof given.words / 4; i++)                                          \
            sum = sum * 7 + given.words[i];                                                        \
        return sum;                                                                                \
    }
FUNCTIONS(Gap)
FUNCTIONS(Lanes)
FUNCTIONS(Tail)
FUNCTIONS(Large)

APART Holder hold(Gap gap, Lanes lanes)
{
    Holder holder = {5, gap, lanes};
    return holder;
}
APART uint sumHolder(Holder holder) { return holder.first + sumGap(holder.gap) * sumLanes(holder.lanes); }

constant Lanes fixed = {.words = {1, 2, 3, 4}};

kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0), x = in[i];
    out[i] = sumGap(passGap(x));
    out[i + 256] = sumLanes(passLanes(x)) + sumLanes(fixed);
    out[i + 512] = sumTail(passTail(x));
    out[i + 768] = sumLarge(passLarge(x));
    out[i + 1024] = sumHolder(hold(makeGap(x), makeLanes(~x)));
}
