// Helpers that stay calls. PoCL 6.0 aborts on DontInline where one asks for its work-item or meets
// others, and every PoCL gives other memory to one that names the kernel's local variable.
#define CALL __attribute__((noinline))
CALL uint place(void) { return get_local_id(0); }
CALL uint mirrored(void) { return get_local_size(0) - 1 - place(); }
CALL void meet(void) { barrier(CLK_LOCAL_MEM_FENCE); }
CALL void put(local uint *to, uint at, uint value) { to[at] = value; }
CALL void put_thrice(local uint *to, uint at, uint value) { put(to + 1, at, value * 3); }
CALL uint take(local uint *one, local uint *other, uint at) { return one[at] + other[0]; }

kernel void k(global uint *out, global const uint *in)
{
    local uint first[64], second[65];
    first[place()] = in[get_global_id(0)];
    meet();
    put_thrice(second, place(), first[mirrored()]);
    meet();
    out[get_global_id(0)] = take(second + 1, first, (place() + 1) % 64) - first[0];
}
