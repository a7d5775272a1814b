// To store the low byte of a float's register, ptxas 13.0 converts the float to an integer.
// Right: 24a0599b
// RUN: ptx_needs nvptx-assembler %s
// PTX-NOT: {{^.}}st.global.{{.}}8
// PTX: cvt.u{{.*}} t0, {{.*}} st.global.{{.}}8
// PTX-NOT: {{^.}}st.global.{{.}}8
typedef struct __attribute__((packed)) { uchar tag; float value; } Packed;
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    ((global Packed *)out)[i].value = in[i] >> 12;
}
