// The builtins on one half for which those of float cannot stand in. ../halves.c makes their forms
// for vectors, and all other builtins of half.
#include "device.h"

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

// Bits of a half.
enum { QUIET_NAN = 0x7e00 };
enum { SIGN = 0x8000, MAGNITUDE = 0x7fff, SMALLEST_NORMAL = 0x400, INFINITE = 0x7c00 };
#define FROM_BITS(bits) as_half((ushort)(bits))

// These work on the bits, since a conversion to float loses the sign of a NaN.
BUILTIN half fabs(half x) { return FROM_BITS(as_ushort(x) & MAGNITUDE); }
BUILTIN half copysign(half x, half y)
{
    return FROM_BITS((as_ushort(x) & MAGNITUDE) | (as_ushort(y) & SIGN));
}
BUILTIN int signbit(half x) { return as_short(x) < 0; }
BUILTIN half nan(ushort code) { return FROM_BITS(code | QUIET_NAN); }

BUILTIN int isnormal(half x)
{
    ushort size = as_ushort(x) & MAGNITUDE;
    return size >= SMALLEST_NORMAL && size < INFINITE;
}

BUILTIN half nextafter(half x, half y)
{
    if (x != x || y != y)
        return x + y;
    if (x == y)
        return y;
    if (x == 0)
        return copysign(FROM_BITS(1), y);
    // A step away from zero adds 1 to the bits.
    return FROM_BITS(as_ushort(x) + ((x < y) == (x > 0) ? 1 : -1));
}

PURE half fused(half, half, half) __asm("llvm.fma.f16");

// sqrt and fma must round correctly. Before sm_60, fma goes by way of float. It rounds both down and
// up, and takes the result whose last bit is odd: such a float is never a tie between two halves, so
// rounding it again does no harm.
BUILTIN half sqrt(half x) { return __nvvm_sqrt_rn_f(x); }
BUILTIN half fma(half a, half b, half c)
{
    if (__architecture() >= 600)
        return fused(a, b, c);
    float down = __nvvm_fma_rm_f(a, b, c), up = __nvvm_fma_rp_f(a, b, c);
    return as_uint(down) & 1 ? down : up;
}
BUILTIN half mad(half a, half b, half c) { return a * b + c; }
