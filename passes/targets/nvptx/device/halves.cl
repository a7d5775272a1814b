// The builtins of half that float's cannot stand in for. halves.c makes the vectors, and all others.
#include "device.h"

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

enum { SIGN = 0x8000, MAGNITUDE = 0x7fff, SMALLEST_NORMAL = 0x400, INFINITE = 0x7c00 };
#define FROM_BITS(bits) as_half((ushort)(bits))

// A conversion to float loses the sign of a NaN.
BUILTIN half fabs(half x) { return FROM_BITS(as_ushort(x) & MAGNITUDE); }
BUILTIN half copysign(half x, half y)
{
    return FROM_BITS((as_ushort(x) & MAGNITUDE) | (as_ushort(y) & SIGN));
}
BUILTIN int signbit(half x) { return as_short(x) < 0; }
BUILTIN half nan(ushort code) { return FROM_BITS(code | 0x7e00); }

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
    return FROM_BITS(as_ushort(x) + ((x < y) == (x > 0) ? 1 : -1));
}

PURE half fused(half, half, half) __asm("llvm.fma.f16");

// These two must round correctly. An inexact float that is odd cannot be a tie between two halves.
BUILTIN half sqrt(half x) { return __nvvm_sqrt_rn_f(x); }
BUILTIN half fma(half a, half b, half c)
{
    if (__architecture() >= 600)
        return fused(a, b, c);
    float down = __nvvm_fma_rm_f(a, b, c), up = __nvvm_fma_rp_f(a, b, c);
    return as_uint(down) & 1 ? down : up;
}
BUILTIN half mad(half a, half b, half c) { return a * b + c; }
