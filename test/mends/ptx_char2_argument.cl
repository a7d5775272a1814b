// A char2 is passed as two shorts, in the room of two bytes.
// Right: 24548297
// REQUIRES: llvm18 || llvm19
// RUN: ptx_needs nvptx-arguments %s
// PTX-NOT: {{[.]param[.](b|u)32.*f\$_param}}
__attribute__((noinline)) uchar2 f(uchar2 a, uchar2 b) { return a.yx + b; }
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    out[i] = as_ushort(f(as_uchar4(in[i]).xy, as_uchar4(in[i]).zw));
}
