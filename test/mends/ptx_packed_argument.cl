// A packed struct is passed and returned as if its members were aligned.
// Right: 259e360c
// REQUIRES: llvm15 || llvm18
// RUN: ptx_needs nvptx-arguments %s
// PTX-NOT: {{st.param.b32.*param0\+1\]}}
typedef struct __attribute__((packed)) { uchar c; uint u; ushort s; ulong l; } P;
__attribute__((noinline)) P f(P p, uint n) { p.u += n; p.l *= p.s + p.c; return p; }
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    P p = {in[i], in[i + 1], in[i + 2], in[i + 3]};
    P q = f(p, i);
    out[i] = q.c + q.u + q.s + (q.l >> 9);
}
