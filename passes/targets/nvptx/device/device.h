/* The device library: what libclc lacks or gets wrong under NVIDIA's OpenCL. It is compiled to SPIR
 * when clpipe is built, and takes the place of libclc's functions of the same names.
 *
 * A function __llvm_a_b stands for the intrinsic llvm.a.b, which SPIR could not hold. */
#define BUILTIN __attribute__((overloadable, always_inline))
#define PURE __attribute__((const))
