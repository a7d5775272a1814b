// Limits hold over whole nests and over pragmas, and what they keep rolled says so.
// RUN: size() {
// RUN:   clpipe --strict %s -o k.ll "$@" 2>warnings; grep -c '^  ' k.ll
// RUN: }
// RUN: test $(size) -gt 10000
// RUN: grep -E 'unroll_limits.cl:[0-9]+:.*warning: unrolling this nest makes about [0-9]+ .*--unroll-threshold' warnings
// RUN: test $(size --unroll-threshold=200) -lt 260
// RUN: grep -E 'unroll_limits.cl:[0-9]+:.*unroll pragma overruled' warnings
// RUN: grep llvm.loop.unroll.disable k.ll
// RUN: test $(size --unroll-threshold=200 -O3) -lt 260
// RUN: test $(size --unroll-threshold=200 --passes='sroa,loop(loop-rotate,indvars,loop-unroll-full),loop-unroll<O3>') -lt 260
// RUN: test $(size --unroll-threshold=3000) -gt 1000
// RUN: test $(size --unroll-threshold=3000) -lt 3100
// RUN: test $(size --unroll-threshold=10 --pragma-unroll-threshold=3000) -gt 1000
// RUN: test $(size --pragma-unroll-threshold=200) -lt 260
// RUN: size --unroll-max-count=12; occurs 12 -- -1640531535 k.ll
// RUN: size -fno-unroll-loops; occurs 1 -- -1640531535 k.ll

// RUN: for level in 0 2; do
// RUN:   clpipe --strict -w -O$level -fno-unroll-loops %s -o k.spv; valid k.spv
// RUN:   spirv-dis k.spv | occurs 3 'OpLoopMerge .* DontUnroll'
// RUN: done
// RUN: clpipe --strict -O0 %s -o k.spvasm; occurs 3 'OpLoopMerge .* Unroll' k.spvasm

kernel void k(global uint *out, global const uint *in)
{
    uint x = in[get_global_id(0)];
#pragma unroll
    for (int a = 0; a < 16; a++) {
        __attribute__((opencl_unroll_hint)) for (int b = 0; b < 16; b++)
        {
#pragma unroll
            for (int c = 0; c < 12; c++)
                x = (x ^ in[(x + a * b + c) & 1023]) * 2654435761u;
        }
    }
    out[get_global_id(0)] = x;
}
