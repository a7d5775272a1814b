// The builtins of cl_khr_integer_dot_product, which sum the products of four pairs of bytes. From
// sm_70 on, this uses the one instruction dp4a for that.
#include "device.h"

// Defines them for bytes of types A and B, and a result of type R. `signs` is a part of their names,
// and `a_type` and `b_type` are PTX's words for whether A and B have a sign.
// Four products of bytes cannot overflow, so only the sum with `start` may saturate.
#define DOT(signs, a_type, b_type, A, B, R)                                                \
    BUILTIN R dot_4x8packed_##signs##_##R(uint a, uint b)                                  \
    {                                                                                      \
        if (__architecture() >= 700) {                                                     \
            R sum;                                                                         \
            __asm("dp4a." a_type "." b_type " %0, %1, %2, 0;" : "=r"(sum) : "r"(a), "r"(b)); \
            return sum;                                                                    \
        }                                                                                  \
        A##4 x = as_##A##4(a);                                                             \
        B##4 y = as_##B##4(b);                                                             \
        return x.x * y.x + x.y * y.y + x.z * y.z + x.w * y.w;                              \
    }                                                                                      \
    BUILTIN R dot_acc_sat_4x8packed_##signs##_##R(uint a, uint b, R start)                 \
    {                                                                                      \
        return __builtin_elementwise_add_sat(dot_4x8packed_##signs##_##R(a, b), start);    \
    }                                                                                      \
    BUILTIN R dot(A##4 a, B##4 b) { return dot_4x8packed_##signs##_##R(as_uint(a), as_uint(b)); } \
    BUILTIN R dot_acc_sat(A##4 a, B##4 b, R start)                                         \
    {                                                                                      \
        return dot_acc_sat_4x8packed_##signs##_##R(as_uint(a), as_uint(b), start);         \
    }

DOT(uu, "u32", "u32", uchar, uchar, uint)
DOT(ss, "s32", "s32", char, char, int)
DOT(us, "u32", "s32", uchar, char, int)
DOT(su, "s32", "u32", char, uchar, int)
