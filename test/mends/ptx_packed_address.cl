// An address that is not aligned, in constant data, needs a later version of PTX.
// Right: c45e1e08
// RUN: clpipe --strict %s --emit=ptx -o - | FileCheck %s
// RUN: clpipe --strict %s -DNUMBER --emit=ptx -o - | FileCheck %s
// CHECK: .version 7.1
constant uint A[2] = {3, 5}, B[2] = {7, 9};
#ifdef NUMBER
typedef ulong Address;
#else
typedef constant uint *Address;
#endif
typedef struct __attribute__((packed)) { uchar c; Address p; } P;
constant P T[2] = {{1, (Address)A}, {2, (Address)B}};
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    out[i] = ((constant uint *)T[in[i] >> 31].p)[i & 1] + T[i & 1].c;
}
