// A copy or a fill of 128 bytes becomes a loop over bytes. The values are right, but come slowly.
// Right: 22e5cee7
// RUN: ptx_needs nvptx-copies %s
// PTX-NOT: st.u8
// PTX: st.local.v4.{{.}}32
// PTX-NOT: st.u8
typedef struct { uint v[41]; } words;
typedef struct { uint v[603]; } many;
typedef struct { uchar v[135]; } bytes;
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    uint zeros[67] = {0};
    zeros[in[i] % 67] = i;
    words a = *(global const words *)(in + i);
    a.v[in[i + 1] % 41] += 7;
    words b = a;
    b.v[i % 41] ^= a.v[in[i + 2] % 41];
    many c = *(global const many *)(in + i);
    c.v[i] += 1;
    bytes d = *(global const bytes *)((global const uchar *)in + i);
    d.v[i % 135] += 1;
    out[i] = zeros[i % 67] + zeros[66] + b.v[in[i + 3] % 41] + c.v[602 - i] + d.v[134 - i % 9];
    if (i == 0)
        *(global many *)(out + 301) = c;
}
