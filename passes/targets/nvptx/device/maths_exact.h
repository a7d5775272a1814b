/* The maths builtins that need no library, since they are instructions, or work on a number's bits.
 * maths.cl includes this once for float and once for double, and explains T, BITS and the rest. */
#define TO_BITS JOIN(as_, BITS)
#define FROM_BITS JOIN(as_, T)
#define FRACTION_BITS (LIMIT(MANT_DIG) - 1)
#define BIAS (LIMIT(MAX_EXP) - 1) /* of the exponent, whose field of all ones is 2 * BIAS + 1 */
#define POWER_OF_TWO(n) FROM_BITS((BITS)((n) + BIAS) << FRACTION_BITS)

BUILTIN T fabs(T x)
{
    return C_NAME(__builtin_fabs)(x);
}
BUILTIN T floor(T x)
{
    return C_NAME(__builtin_floor)(x);
}
BUILTIN T ceil(T x)
{
    return C_NAME(__builtin_ceil)(x);
}
BUILTIN T trunc(T x)
{
    return C_NAME(__builtin_trunc)(x);
}
BUILTIN T rint(T x)
{
    return C_NAME(__builtin_rint)(x);
}
BUILTIN T fmin(T x, T y)
{
    return C_NAME(__builtin_fmin)(x, y);
}
BUILTIN T fmax(T x, T y)
{
    return C_NAME(__builtin_fmax)(x, y);
}
BUILTIN T fma(T x, T y, T z)
{
    return C_NAME(__builtin_fma)(x, y, z);
}
BUILTIN T mad(T x, T y, T z)
{
    return fma(x, y, z);
}
BUILTIN T min(T x, T y)
{
    return fmin(x, y);
}
BUILTIN T max(T x, T y)
{
    return fmax(x, y);
}
BUILTIN T clamp(T x, T low, T high)
{
    return fmin(fmax(x, low), high);
}
BUILTIN T fdim(T x, T y)
{
    return x <= y ? 0 : x - y;
}

/* These give the argument of greater or lesser magnitude. If neither has it, fmax or fmin decides.
 */
BUILTIN T maxmag(T x, T y)
{
    return fabs(x) > fabs(y) ? x : (fabs(y) > fabs(x) ? y : fmax(x, y));
}
BUILTIN T minmag(T x, T y)
{
    return fabs(x) < fabs(y) ? x : (fabs(y) < fabs(x) ? y : fmin(x, y));
}

/* 4 * BIAS + 3 is an exponent of all ones, and after it the bit that makes a NaN quiet. */
BUILTIN T nan(BITS code)
{
    return FROM_BITS(code | (BITS)(4 * BIAS + 3) << (FRACTION_BITS - 1));
}

/* This works on the bits, since LLVM 15's own copysign tests the sign and selects, which is slower.
 */
BUILTIN T copysign(T x, T y)
{
    BITS sign = TO_BITS((T)-0.0);
    return FROM_BITS((TO_BITS(x) & ~sign) | (TO_BITS(y) & sign));
}

BUILTIN T smoothstep(T low, T high, T x)
{
    T t = clamp((x - low) / (high - low), (T)0, (T)1);
    return t * t * fma(t, (T)-2, (T)3);
}

/* modf and fract forbid contraction. If x is a product, fusing that with the subtraction could give
 * a result out of range. */
BUILTIN T modf(T x, private T *whole)
{
#pragma OPENCL FP_CONTRACT OFF
    *whole = trunc(x);
    return copysign(fabs(x) == INFINITY ? 0 : x - *whole, x);
}

BUILTIN T fract(T x, private T *whole)
{
#pragma OPENCL FP_CONTRACT OFF
    *whole = floor(x);
    if (x == 0 || fabs(x) == INFINITY)
        return copysign((T)0, x);
    T rest = x - *whole;
    return rest == 1 ? 1 - LIMIT(EPSILON) / 2 : rest;
}

/* The exponent's field without its bias. For a denormal that is not the true exponent, so the
 * functions below first scale a denormal up by 2 to the power of FRACTION_BITS. */
#define EXPONENT_OF(x) ((int)(TO_BITS(x) >> FRACTION_BITS & (2 * BIAS + 1)) - BIAS)
#define IS_NORMAL(x) ((uint)(EXPONENT_OF(x) + BIAS - 1) < 2 * BIAS)

BUILTIN T frexp(T x, private int *exponent)
{
    *exponent = 0;
    if (__builtin_expect(!IS_NORMAL(x), false)) {
        if (x == 0 || !(fabs(x) < INFINITY))
            return x;
        x *= POWER_OF_TWO(FRACTION_BITS);
        *exponent = -FRACTION_BITS;
    }
    *exponent += EXPONENT_OF(x) + 1;
    /* Replaces the exponent's field, which is what INFINITY's bits cover, with that of 0.5. */
    return FROM_BITS((TO_BITS(x) & ~TO_BITS((T)INFINITY)) | TO_BITS((T)0.5));
}

BUILTIN int ilogb(T x)
{
    if (__builtin_expect(IS_NORMAL(x), true))
        return EXPONENT_OF(x);
    if (x == 0)
        return FP_ILOGB0;
    if (!(fabs(x) < INFINITY))
        return x != x ? FP_ILOGBNAN : INT_MAX;
    return EXPONENT_OF(x * POWER_OF_TWO(FRACTION_BITS)) - FRACTION_BITS;
}

BUILTIN T logb(T x)
{
    if (__builtin_expect(IS_NORMAL(x), true))
        return EXPONENT_OF(x);
    if (x == 0)
        return -INFINITY;
    return fabs(x) < INFINITY ? ilogb(x) : fabs(x);
}

/* Where 2 to the power of n is no normal number, x is first scaled in one or two steps. A step down
 * stops well above the denormals, so that only the last product rounds. */
BUILTIN T ldexp(T x, int n)
{
    if (n > BIAS || n <= -BIAS) {
        int step = n > 0 ? BIAS : LIMIT(MANT_DIG) + 1 - BIAS;
        x *= POWER_OF_TWO(step);
        n -= step;
        if (n > BIAS || n <= -BIAS) {
            x *= POWER_OF_TWO(step);
            n -= step;
            int not_too_low = n <= -BIAS ? 1 - BIAS : n;
            n = n > BIAS ? BIAS : not_too_low;
        }
    }
    return x * POWER_OF_TWO(n);
}

BUILTIN T nextafter(T x, T y)
{
    T next;
    if (x == 0)
        next = copysign(FROM_BITS((BITS)1), y);
    else /* a step away from zero adds 1 to the bits */
        next = FROM_BITS(TO_BITS(x) + ((x < y) == (x > 0) ? 1 : -1));
    /* A NaN is passed on by the sum, and there is no step between equal numbers. */
    return (x != x || y != y) ? x + y : (x == y ? y : next);
}
