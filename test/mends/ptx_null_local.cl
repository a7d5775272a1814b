// A null local pointer gets the address of local memory added when it becomes generic, and a null
// generic one gets it subtracted. in[0] is 0.
// Right: 1e52ad00 -cl-std=CL2.0
// RUN: ptx_needs nvptx-null-local %s -cl-std=CL2.0
// PTX-LABEL: widen$(
// PTX: selp.b64 {{%rd[0-9]+}}, 0,
// PTX-LABEL: narrow$(
// PTX: setp
// PTX-LABEL: .entry k(
__attribute__((noinline)) uint *widen(local uint *p) { return p; }
__attribute__((noinline)) local uint *narrow(uint *p) { return (local uint *)p; }

kernel void k(global uint *out, global const uint *in)
{
    local uint table[64];
    uint i = get_global_id(0), own = get_local_id(0);
    local uint *cleared[2] = {0};
    local uint *chosen = i & 1 ? table + own - 1 : NULL;
    table[own] = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint *wide = widen(chosen);
    out[i] = wide ? *wide + 1 : 0;
    out[i + 256] = (narrow(wide) == chosen) + 2 * !narrow(wide) + 4 * (chosen == NULL);
    out[i + 512] = widen(cleared[in[0]]) == NULL;
}
