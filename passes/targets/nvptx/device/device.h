/* The device library: what libclc lacks or gets wrong under NVIDIA's OpenCL. It is compiled when
 * clpipe is built, and takes the place of libclc's functions of the same names. */
#define BUILTIN __attribute__((overloadable, always_inline))
#define PURE __attribute__((const))

// 10 times the oldest --arch. libdevice.c puts the number in, and drops the branches not taken.
PURE uint __architecture(void);
