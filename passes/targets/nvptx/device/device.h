/* What all files of the device library share. That library has the builtins that libclc lacks, or
 * gets wrong under NVIDIA's OpenCL. The build compiles the .cl files of this folder into nvptx.bc,
 * and ../library.c links that before libclc, so that a function here takes the place of libclc's.
 *
 * Clang's __nvvm_ functions are each one instruction of PTX, or one of its special registers. */
#define BUILTIN __attribute__((overloadable, always_inline))
#define PURE __attribute__((const))

// The oldest --arch, as 700 for sm_70. This has no body: ../libdevice.c puts in the number for each
// program, and deletes the branches that are not taken.
PURE uint __architecture(void);
