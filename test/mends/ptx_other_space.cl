// to_global of a local variable becomes a cast that the back end has no instruction for.
// Right: 16f11080 -cl-std=CL2.0
// RUN: clpipe --strict -cl-std=CL2.0 %s --emit=ptx -o - | FileCheck %s
// CHECK: st.global
kernel void k(global uint *out, global const uint *in)
{
    local uint table[64];
    uint i = get_global_id(0), *own = table + get_local_id(0);
    *to_local(own) = i;
    *to_global((uint *)out + i) = *own + 1;
    if (in[0]) /* it is 0, since CPU runtimes cannot tell their spaces apart */
        out[i] = to_global((uint *)table)[1] + to_local((uint *)out)[1];
}
