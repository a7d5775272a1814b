// ptxas takes it that a trap runs on into the next block. in[0] is 0.
// Right: 6be21000
// REQUIRES: llvm15
// RUN: ptx_needs nvptx-traps %s
// PTX: trap;
// PTX: exit;
kernel void k(global uint *out, global const uint *in)
{
#ifdef __NVPTX__
    if (in[0])
        __builtin_trap();
#endif
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[get_global_id(0)] = 1;
}
