// A long memmove between two private pointers gets two address spaces, and goes astray.
// Right: 254bf83f
// REQUIRES: llvm15 || llvm18
// RUN: ptx_needs nvptx-moves %s
// PTX: ld.local.u8
// PTX: st.local.u8
typedef struct { uint v[40]; } B;
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    B a[3];
    for (int j = 0; j < 120; j++)
        a[j / 40].v[j % 40] = in[i + j];
    B t = a[0];
    a[in[i] % 3] = t;
    out[i] = a[1].v[i % 40] + a[2].v[7];
}
