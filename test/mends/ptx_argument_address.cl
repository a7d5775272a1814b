// ptxas 13.0 misses the choice between the addresses of two parameters, and returns the first.
// Right: f29ae000
// REQUIRES: llvm22
// RUN: ptx_needs nvptx-struct-arguments %s -O0 -mllvm=-disable-machine-sink=false
// RUN: ptx_needs nvptx-struct-arguments %s -O2
// PTX-NOT: mov.b64 {{.*}}choose$_param
typedef struct { uint x, y; } Pair;
__attribute__((noinline)) Pair choose(Pair a, bool is_a, Pair b) { return is_a ? a : b; }

kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    global const Pair *pairs = (global const Pair *)in + i;
    Pair chosen = choose(pairs[0], i & 1, pairs[1]);
    out[i] = chosen.x * 3 + chosen.y;
}
