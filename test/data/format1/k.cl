#include "n.h"
kernel void k(global uint *out, global const uint *in) { *out = N * M; }
