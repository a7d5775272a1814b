// Above the level's own threshold, --unroll-threshold asks for more unrolling, up to itself.
// RUN: copies() {
// RUN:   clpipe --strict %s -o k.ll "${@:2}"; occurs $1 -- -1640531535 k.ll
// RUN: }
// RUN: copies 1
// RUN: for level in 1 2 3 s z; do copies 256 -O$level --unroll-threshold=5000; done
// RUN: copies 256 --unroll-threshold=5000 --passes='sroa,loop(loop-rotate,indvars),loop-unroll'
// RUN: copies 1 --unroll-threshold=500
// RUN: copies 1 --unroll-threshold=5000 --unroll-max-count=100

// The remark names a threshold that is enough.
// RUN: clpipe --strict -Rpass-missed=unroll %s 2>remarks
// RUN: grep -om1 -- '--unroll-threshold=[0-9]*' remarks >flag
// RUN: copies 256 @flag

kernel void k(global uint *out, global const uint *in)
{
    uint x = in[get_global_id(0)];
    for (int i = 0; i < 256; i++)
        x = (x ^ x >> 7) * 2654435761u;
    out[get_global_id(0)] = x;
}
