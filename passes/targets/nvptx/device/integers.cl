// The builtins on integers that libclc lacks, gets wrong, or takes many instructions for.
#include "device.h"

#define EACH_LENGTH(macro, T) macro(T) macro(T##2) macro(T##3) macro(T##4) macro(T##8) macro(T##16)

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
