// The builtins on integers that libclc lacks, gets wrong, or takes many instructions for. Where a
// result may wrap, these compute in an unsigned type, since the optimiser assumes that signed
// arithmetic never wraps. In the macros, u##T is the unsigned type of a signed T.
#include "device.h"

#define EACH_LENGTH(macro, T) macro(T) macro(T##2) macro(T##3) macro(T##4) macro(T##8) macro(T##16)
#define EACH_WIDE_SIGNED(macro) EACH_LENGTH(macro, int) EACH_LENGTH(macro, long)
#define EACH_SIGNED(macro) EACH_LENGTH(macro, char) EACH_LENGTH(macro, short) EACH_WIDE_SIGNED(macro)

// OpenCL takes a shift's count modulo the width, which makes this a rotation that LLVM knows.
#define ROTATE(T) BUILTIN T rotate(T x, T count) { return x << count | x >> -count; }
EACH_LENGTH(ROTATE, uint)
EACH_LENGTH(ROTATE, ulong)

// libclc 15 lets abs and abs_diff overflow, and gives sub_sat(0, least value) the wrong limit.
#define DIFFERENCES(T)                                                                      \
    BUILTIN u##T abs(T x) { return x < 0 ? -as_u##T(x) : as_u##T(x); }                      \
    BUILTIN u##T abs_diff(T x, T y) { return as_u##T(max(x, y)) - as_u##T(min(x, y)); }     \
    BUILTIN T sub_sat(T x, T y) { return __builtin_elementwise_sub_sat(x, y); }
EACH_WIDE_SIGNED(DIFFERENCES)

// libclc 15 lets its products overflow in mul_hi, mul24, mad24 and mad_sat.
#define BY_HALVES(T) BUILTIN T mul_hi(T a, T b) { return (T)(mul_hi(a.lo, b.lo), mul_hi(a.hi, b.hi)); }
BUILTIN long mul_hi(long a, long b) { return (__int128)a * b >> 64; }
BY_HALVES(long2)
BUILTIN long3 mul_hi(long3 a, long3 b) { return (long3)(mul_hi(a.xy, b.xy), mul_hi(a.z, b.z)); }
BY_HALVES(long4)
BY_HALVES(long8)
BY_HALVES(long16)

// The low 24 bits of x with their sign extended, as an unsigned number.
#define LOW_24_BITS(T, x) as_u##T(as_##T(as_u##T(x) << 8) >> 8)
#define PRODUCTS_OF_24_BITS(T)                                                              \
    BUILTIN T mul24(T a, T b) { return as_##T(LOW_24_BITS(T, a) * LOW_24_BITS(T, b)); }     \
    BUILTIN T mad24(T a, T b, T c) { return as_##T(as_u##T(mul24(a, b)) + as_u##T(c)); }
EACH_LENGTH(PRODUCTS_OF_24_BITS, int)

// The sum is made at twice the width, as `high` and `low`. It fits if `high` only repeats the sign of
// `low`, and else the sign of `high` picks the limit. A shift by 63 gives the top bit of an int too,
// since OpenCL takes the count modulo the width.
#define MAD_SAT(T)                                                                          \
    BUILTIN T mad_sat(T a, T b, T c)                                                        \
    {                                                                                       \
        u##T product = as_u##T(a) * as_u##T(b), addend = as_u##T(c), low = product + addend; \
        u##T carry = ((product & addend) | ((product | addend) & ~low)) >> 63;              \
        T high = mul_hi(a, b) + (c >> 63) + as_##T(carry), greatest = as_##T(~(u##T)0 >> 1); \
        return high == as_##T(low) >> 63 ? as_##T(low) : (high >> 63) ^ greatest;           \
    }
EACH_WIDE_SIGNED(MAD_SAT)

// libclc compares and selects, which takes one more instruction unless both limits are constants.
#define CLAMP(T) BUILTIN T clamp(T x, T low, T high) { return min(max(x, low), high); }
EACH_LENGTH(CLAMP, int)
EACH_LENGTH(CLAMP, uint)

// libclc lacks these.
#define LACKING(T)                                                                          \
    BUILTIN u##T mad_hi(u##T a, u##T b, u##T c) { return mul_hi(a, b) + c; }                \
    BUILTIN T mad_hi(T a, T b, T c) { return as_##T((u##T)(as_u##T(mul_hi(a, b)) + as_u##T(c))); } \
    BUILTIN u##T ctz(u##T x) { return popcount((u##T)(~x & (x - (u##T)1))); }               \
    BUILTIN T ctz(T x) { return as_##T(ctz(as_u##T(x))); }
EACH_SIGNED(LACKING)
