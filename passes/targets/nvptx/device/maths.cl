// The maths builtins on one float or double. From these, ../lanes.c makes the forms for vectors, and
// for pointers to other address spaces. This file has those that are approximate instructions, and
// includes the rest:
//
//     maths_exact.h      those that need no library
//     maths_rounded.h    those that come from libdevice or libclc
//     maths_spare.h      those that libdevice has, and libclc does not have well enough
#include "device.h"

// These have no bodies. ../libdevice.c puts in their answers for each program, and deletes the
// branches that are not taken.
PURE int __is_relaxed(void);
PURE int __flushes_denormals(void);
PURE int __rounds_exactly(void);
PURE int __has_libdevice(void);

// An approximate instruction. The form that flushes denormals (ftz) is used where the options allow,
// since the other takes three more instructions.
#define APPROXIMATE(f, ...) \
    (__flushes_denormals() ? __nvvm_##f##_approx_ftz_f(__VA_ARGS__) : __nvvm_##f##_approx_f(__VA_ARGS__))

BUILTIN float native_rsqrt(float x) { return APPROXIMATE(rsqrt, x); }
BUILTIN float native_sqrt(float x) { return APPROXIMATE(sqrt, x); }
BUILTIN float native_sin(float x) { return APPROXIMATE(sin, x); }
BUILTIN float native_cos(float x) { return APPROXIMATE(cos, x); }
BUILTIN float native_exp2(float x) { return APPROXIMATE(ex2, x); }
BUILTIN float native_log2(float x) { return APPROXIMATE(lg2, x); }
BUILTIN float native_divide(float x, float y) { return APPROXIMATE(div, x, y); }
BUILTIN float native_recip(float x) { return native_divide(1.0f, x); }
BUILTIN float native_tan(float x) { return native_divide(native_sin(x), native_cos(x)); }
BUILTIN float native_exp(float x) { return native_exp2(x * M_LOG2E_F); }
BUILTIN float native_exp10(float x) { return native_exp2(x * (float)(M_LN10 / M_LN2)); }
BUILTIN float native_log(float x) { return native_log2(x) * M_LN2_F; }
BUILTIN float native_log10(float x) { return native_log2(x) * (float)(M_LN2 / M_LN10); }
BUILTIN float native_powr(float x, float y) { return native_exp2(y * native_log2(x)); }

// These instructions are within the 2 ulp and 3 ulp that OpenCL allows.
BUILTIN float sqrt(float x) { return __rounds_exactly() ? __builtin_sqrtf(x) : native_sqrt(x); }
BUILTIN double sqrt(double x) { return __builtin_sqrt(x); }
BUILTIN float rsqrt(float x) { return native_rsqrt(x); }
BUILTIN double rsqrt(double x) { return __nvvm_rsqrt_approx_d(x); }
BUILTIN float exp2(float x) { return native_exp2(x); }
PURE double __nv_exp2(double x);
BUILTIN double exp2(double x) { return __nv_exp2(x); }

// The sum is rounded towards zero. Otherwise the number just below 0.5 would reach 1.
BUILTIN float round(float x) { return trunc(__nvvm_add_rz_f(x, copysign(0.5f, x))); }
BUILTIN double round(double x) { return trunc(__nvvm_add_rz_d(x, copysign(0.5, x))); }

#define JOIN(a, b) JOIN_NOW(a, b)
#define JOIN_NOW(a, b) a##b

// The next two headers are templates, included for float and again for double. T is the type, and
// BITS the unsigned integer of its size. LIMIT(MANT_DIG) is FLT_MANT_DIG or DBL_MANT_DIG, and
// C_NAME(sin) is sinf or sin. -cl-fast-relaxed-math changes only the functions of float.
#define T float
#define BITS uint
#define LIMIT(name) FLT_##name
#define C_NAME(name) name##f
#define UNLESS_RELAXED(exact, relaxed) (__is_relaxed() ? relaxed : exact)
#include "maths_exact.h"
#include "maths_rounded.h"
#undef T
#undef BITS
#undef LIMIT
#undef C_NAME
#undef UNLESS_RELAXED

#define T double
#define BITS ulong
#define LIMIT(name) DBL_##name
#define C_NAME(name) name
#define UNLESS_RELAXED(exact, relaxed) exact
#include "maths_exact.h"
#include "maths_rounded.h"
#include "maths_spare.h"

// half_* may be 8192 ulp out. The approximate instructions for sines and logarithms are worse than
// that, so those call the full functions.
BUILTIN float half_sin(float x) { return sin(x); }
BUILTIN float half_cos(float x) { return cos(x); }
BUILTIN float half_tan(float x) { return tan(x); }
BUILTIN float half_log(float x) { return log(x); }
BUILTIN float half_log2(float x) { return log2(x); }
BUILTIN float half_log10(float x) { return log10(x); }
BUILTIN float half_powr(float x, float y) { return powr(x, y); }
BUILTIN float half_exp(float x) { return native_exp(x); }
BUILTIN float half_exp2(float x) { return native_exp2(x); }
BUILTIN float half_exp10(float x) { return native_exp10(x); }
BUILTIN float half_sqrt(float x) { return native_sqrt(x); }
BUILTIN float half_rsqrt(float x) { return native_rsqrt(x); }
BUILTIN float half_divide(float x, float y) { return x / y; }
BUILTIN float half_recip(float x) { return 1.0f / x; }

#define FAST_GEOMETRY(V)                                                  \
    BUILTIN float fast_length(V p) { return native_sqrt(dot(p, p)); }     \
    BUILTIN float fast_distance(V p, V q) { return fast_length(p - q); }  \
    BUILTIN V fast_normalize(V p) { return dot(p, p) == 0 ? p : p * native_rsqrt(dot(p, p)); }
FAST_GEOMETRY(float) FAST_GEOMETRY(float2) FAST_GEOMETRY(float3) FAST_GEOMETRY(float4)
