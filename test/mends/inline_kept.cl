// Newer Clangs drop the body of a plain `inline` function that must stay a call.
// Right: 1de9333f
// RUN: clpipe --strict %s --emit=ptx -o - | FileCheck %s
// CHECK: .func twice$(
inline uint mixed(uint x)
{
    for (int j = 0; j < 40; j++)
        x = rotate(x, 5u) * 2654435761u + j;
    return x;
}

__attribute__((noinline)) inline void twice(uint *x, local uint *t);
inline void twice(uint *x, local uint *t)
{
    *t = mixed(*x);
    *x = mixed(*t);
}

kernel void k(global uint *out, global const uint *in)
{
    local uint t[64];
    uint i = get_global_id(0), x = in[i];
    twice(&x, t + get_local_id(0));
    out[i] = x;
}
