// A packed struct is returned as integers. Stores of its members must stay where they are.
// Right: 1fac68e4
// RUN: clpipe --strict %s --emit=ptx -o - | FileCheck %s
// CHECK-LABEL: .entry k(
// CHECK: bra
typedef struct __attribute__((packed)) { char a; int b; } Packed;
__attribute__((noinline)) Packed make(int x) { return (Packed){x, x / 7}; }

kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    global Packed *own = (global Packed *)out + i;
    Packed made = make(in[i]);
    own->a = made.a;
    if (in[i + 1] & 4)
        own->b = made.b;
}
