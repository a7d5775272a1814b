#line 1 "n.h"
#define N 5
#line 2 "source"
kernel void k(global uint *out, global const uint *in) { *out = N * M; }
