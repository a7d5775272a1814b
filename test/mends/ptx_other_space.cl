// to_global of a local variable becomes a cast that the back end has no instruction for.
// Right: 2b3b3f80 -cl-std=CL2.0
// RUN: clpipe --strict -cl-std=CL2.0 %s --emit=ptx -o - | FileCheck %s
// CHECK: st.global
kernel void k(global uint *out, global const uint *in)
{
    local uint table[64];
    uint i = get_global_id(0), *own = table + get_local_id(0), *chosen = i & 1 ? own : (uint *)out + i;
    *own = 1;
    if (to_local(chosen))
        *to_local(chosen) = 3;
    if (to_global(chosen))
        *to_global(chosen) = 4;
    out[i + 256] = *own + 10 * !to_global((uint *)table) + 100 * !to_local((uint *)out);
}
