// libclc's native_* functions use intrinsics that NVPTX has no instruction for, and it has no
// mad_hi. The others here are one instruction where libclc takes many.
#include "device.h"

#define BY_HALVES(T, f, N) \
    BUILTIN T##N f(T##N x) { return (T##N)(f(x.lo), f(x.hi)); }
#define UNARY(T, f, value)                                              \
    BUILTIN T f(T x) { return value; }                                  \
    BY_HALVES(T, f, 2) BY_HALVES(T, f, 4) BY_HALVES(T, f, 8) BY_HALVES(T, f, 16) \
    BUILTIN T##3 f(T##3 x) { return (T##3)(f(x.xy), f(x.z)); }
#define EACH_LENGTH(macro, T) macro(T) macro(T##2) macro(T##3) macro(T##4) macro(T##8) macro(T##16)

// rsqrt.approx is within the 2 ulp that OpenCL allows.
UNARY(float, rsqrt, __nvvm_rsqrt_approx_f(x))
UNARY(float, native_rsqrt, __nvvm_rsqrt_approx_f(x))
UNARY(float, native_sqrt, __nvvm_sqrt_approx_f(x))
UNARY(float, native_sin, __nvvm_sin_approx_f(x))
UNARY(float, native_cos, __nvvm_cos_approx_f(x))
UNARY(float, native_tan, native_sin(x) / native_cos(x))
UNARY(float, native_exp2, __nvvm_ex2_approx_f(x))
UNARY(float, native_exp, native_exp2(x * M_LOG2E_F))
UNARY(float, native_exp10, native_exp2(x * (M_LN10_F / M_LN2_F)))
UNARY(float, native_log2, __nvvm_lg2_approx_f(x))
UNARY(float, native_log, native_log2(x) * M_LN2_F)
UNARY(float, native_log10, native_log2(x) * (M_LN2_F / M_LN10_F))

#define NATIVE_POWR(T) BUILTIN T native_powr(T x, T y) { return native_exp2(y * native_log2(x)); }
EACH_LENGTH(NATIVE_POWR, float)

// OpenCL takes a shift's count modulo the width, which makes this a rotation that LLVM knows.
#define ROTATE(T) BUILTIN T rotate(T x, T count) { return x << count | x >> -count; }
EACH_LENGTH(ROTATE, uint)
EACH_LENGTH(ROTATE, ulong)

// libclc 15 subtracts as signed, and a newer optimiser takes it that this cannot overflow.
#define ABS_DIFF(T) BUILTIN u##T abs_diff(T x, T y) { return as_u##T(max(x, y)) - as_u##T(min(x, y)); }
EACH_LENGTH(ABS_DIFF, int)
EACH_LENGTH(ABS_DIFF, long)

#define MORE_INTEGER(T)                                               \
    BUILTIN T mad_hi(T a, T b, T c) { return mul_hi(a, b) + c; }      \
    BUILTIN T ctz(T x) { return popcount((T)(~x & (x - (T)1))); }
EACH_LENGTH(MORE_INTEGER, char)
EACH_LENGTH(MORE_INTEGER, uchar)
EACH_LENGTH(MORE_INTEGER, short)
EACH_LENGTH(MORE_INTEGER, ushort)
EACH_LENGTH(MORE_INTEGER, int)
EACH_LENGTH(MORE_INTEGER, uint)
EACH_LENGTH(MORE_INTEGER, long)
EACH_LENGTH(MORE_INTEGER, ulong)
