// The back end crashes on a packed struct with a short2, as an argument.
// Right: 570410d9
// REQUIRES: llvm19
// RUN: ptx_needs nvptx-arguments %s
// PTX: .entry k(
typedef struct __attribute__((packed)) { char a; int b; short2 c; } S;
__attribute__((noinline)) S f(S s) { s.b += s.c.y; return s; }
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    S s = f(((global const S *)in)[i]);
    out[i] = s.a + s.b + s.c.x;
}
