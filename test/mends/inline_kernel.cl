// A plain `inline` kernel is a definition too.
// Right: e0dd1000
// RUN: clpipe --strict %s --emit=ptx -o - | FileCheck %s
// CHECK: .entry k(
inline kernel void k(global uint *out, global const uint *in) { out[get_global_id(0)] = in[1]; }
