/* The maths builtins that come from a library, and those that OpenCL has beyond C's, which are made
 * from them. maths.cl includes this once for float and once for double, and explains T and the
 * rest.
 *
 * LIBRARY(sin) is libdevice's __nv_sinf or __nv_sin. Without libdevice, ../libdevice.c binds such a
 * name to libclc's builtin, here sin. So a function of libdevice that matches no builtin may be
 * called only where __has_libdevice() is true. */
#define LIBRARY(f) C_NAME(__nv_##f)
#define UNARY(f)                                                                                   \
    PURE T LIBRARY(f)(T);                                                                          \
    BUILTIN T f(T x)                                                                               \
    {                                                                                              \
        return LIBRARY(f)(x);                                                                      \
    }
/* As UNARY, but -cl-fast-relaxed-math makes it the native_ function. */
#define RELAXABLE(f)                                                                               \
    PURE T LIBRARY(f)(T);                                                                          \
    BUILTIN T f(T x)                                                                               \
    {                                                                                              \
        return UNLESS_RELAXED(LIBRARY(f)(x), native_##f(x));                                       \
    }

/* clang-format off */
UNARY(acos) UNARY(asin) UNARY(acosh) UNARY(asinh) UNARY(atanh) UNARY(cosh) UNARY(sinh) UNARY(tanh)
UNARY(cbrt) UNARY(expm1) UNARY(log1p) UNARY(erf) UNARY(lgamma)
RELAXABLE(cos) RELAXABLE(sin) RELAXABLE(tan) RELAXABLE(exp10) RELAXABLE(log) RELAXABLE(log2)
RELAXABLE(log10)

PURE T LIBRARY(atan2)(T, T), LIBRARY(hypot)(T, T), LIBRARY(erfc)(T);
PURE T LIBRARY(atan)(T), LIBRARY(sinpi)(T), LIBRARY(cospi)(T);
PURE double __nv_erfc(double);
/* clang-format on */

/* libclc gives some zeros of atan, sinpi and cospi the wrong sign. */
BUILTIN T atan(T x)
{
    T angle = LIBRARY(atan)(x);
    return __has_libdevice() || x != 0 ? angle : x;
}
BUILTIN T sinpi(T x)
{
    T sine = LIBRARY(sinpi)(x);
    return __has_libdevice() || sine != 0 ? sine : copysign(sine, x);
}
BUILTIN T cospi(T x)
{
    T cosine = LIBRARY(cospi)(x);
    return __has_libdevice() || cosine != 0 ? cosine : 0;
}

BUILTIN T atan2(T y, T x)
{
    return LIBRARY(atan2)(y, x);
}

/* For a double, 1 - erf(x) is quicker, and serves wherever the subtraction cancels little. */
BUILTIN T erfc(T x)
{
    if (sizeof(T) == 4 && !__has_libdevice()) /* libclc's is up to 48 ulp out */
        return (T)__nv_erfc(x);
    return sizeof(T) == 8 && x < 0.75f ? 1 - erf(x) : LIBRARY(erfc)(x);
}

/* libdevice may round the largest double up to infinity. Where the smaller side is too small to add
 * anything, the larger side is the right result. */
BUILTIN T hypot(T x, T y)
{
    T length = LIBRARY(hypot)(x, y);
    if (sizeof(T) == 4 || length != INFINITY)
        return length;
    T larger = fmax(fabs(x), fabs(y));
    return fmin(fabs(x), fabs(y)) < larger * 0x1p-27f ? larger : length;
}

BUILTIN T acospi(T x)
{
    return acos(x) * (T)M_1_PI;
}
BUILTIN T asinpi(T x)
{
    return asin(x) * (T)M_1_PI;
}
BUILTIN T atanpi(T x)
{
    return atan(x) * (T)M_1_PI;
}
BUILTIN T atan2pi(T y, T x)
{
    return atan2(y, x) * (T)M_1_PI;
}

void LIBRARY(sincos)(T x, private T *sine, private T *cosine);
BUILTIN T sincos(T x, private T *cosine)
{
    if (UNLESS_RELAXED(__has_libdevice(), false)) {
        T sine;
        LIBRARY(sincos)(x, &sine, cosine);
        return sine;
    }
    *cosine = cos(x);
    return sin(x);
}

/* The zeros of sinpi and cospi have such signs that the quotient's zeros and poles get the signs
 * that OpenCL asks for. */
BUILTIN T tanpi(T x)
{
    return sinpi(x) / cospi(x);
}

/* Programs often write a square as pow(x, 2), and then the test folds away. */
PURE T LIBRARY(pow)(T, T);
BUILTIN T pow(T x, T y)
{
    return y == 2 ? x * x : LIBRARY(pow)(x, y);
}

BUILTIN T powr(T x, T y)
{
    bool has_no_value = !(x >= 0) || y != y || (y == 0 && (x == 0 || x == INFINITY)) ||
                        (x == 1 && fabs(y) == INFINITY);
    return UNLESS_RELAXED((has_no_value ? NAN : pow(fabs(x), y)), native_powr(x, y));
}

/* A float cannot hold every int beyond 2^24, so such an n is split into two parts that it can hold.
 * The parts have the same sign, so their two powers cannot be 0 and infinity. */
BUILTIN T pown(T x, int n)
{
    int rest = sizeof(T) == 4 && (n > 1 << 24 || n < -(1 << 24)) ? n % 256 : 0;
    T power = pow(x, (T)(n - rest));
    return rest ? power * pow(x, (T)rest) : power;
}

/* The root is pow(x, 1/n). A rounding error e in 1/n makes that wrong by a factor of 1 + e log x,
 * which the fma takes out again. */
BUILTIN T rootn(T x, int n)
{
    T inverse = 1 / (T)n, error = fma(-inverse, (T)n, (T)1) * inverse;
    T root = pow(fabs(x), inverse);
    if (root != 0 && root < INFINITY)
        root = fma(root, error * (T)M_LN2 * logb(x), root);
    /* An odd root has the sign of x. There is no 0th root, and no even root of a negative number.
     */
    return (n & 1) ? copysign(root, x) : ((n == 0 || x < 0) ? NAN : root);
}

/* OpenCL wants seven bits of the quotient, and libdevice gives three, so its remquo is not used.
 * This guesses the quotient by a division. If the guess may be wrong, it reduces x modulo 128 times
 * the divisor, which keeps those seven bits, and starts again. */
BUILTIN T remquo(T x, T y, private int *quotient)
{
    T divisor = fabs(y), whole = rint(fabs(x) / divisor), rest = fma(-whole, divisor, fabs(x));
    if (!(whole < 0x1p20f && 2 * fabs(rest) < divisor)) {
        T reduced = fmod(fabs(x), 128 * divisor);
        rest = remainder(reduced, divisor);
        whole = rest == rest ? rint(reduced / divisor - rest / divisor) : 0;
    }
    int count = (int)whole & 127;
    *quotient = signbit(x) == signbit(y) ? count : -count;
    return signbit(x) ? -rest : rest;
}

/* The sign of gamma(x) is 1 above 0, and 0 at a pole or a NaN. Between two negative integers it is
 * 1 if the lower of them is even, and else -1. */
BUILTIN T lgamma_r(T x, private int *sign)
{
    T below = floor(x);
    int found = 1;
    if (!(x > 0)) {
        if (x == below || x != x)
            found = 0;
        else
            found = floor(below / 2) * 2 == below ? 1 : -1;
    }
    *sign = found;
    return lgamma(x);
}
