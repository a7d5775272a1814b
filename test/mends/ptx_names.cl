// These names are not ASCII, or are words of PTX or of the back end.
// Right: 19cafd00
// RUN: ptx_needs nvptx-names %s
// PTX-DAG: gr____e$[16]
// PTX-DAG: WARP_SZ$[8]
// PTX-DAG: k_param_1$[8]
// PTX-DAG: param0$(
constant uint größe[4] = {3, 5, 7, 11}, grüße[4] = {13, 17, 19, 23};
constant uint WARP_SZ[2] = {29, 31}, _[2] = {37, 41}, k_param_1[2] = {43, 47}, temp_param_reg[2] = {53, 59};
__attribute__((noinline)) uint function_name(uint x) { return x * 3 + temp_param_reg[x & 1]; }
__attribute__((noinline)) uint param0(uint x) { return function_name(x) + WARP_SZ[x & 1]; }
__attribute__((noinline)) uint vprintf(uint x) { return param0(x) ^ _[x & 1]; }

kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    out[i] = größe[i & 3] * grüße[i >> 2 & 3] + k_param_1[i & 1] + vprintf(in[i]);
}
