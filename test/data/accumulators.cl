// Sums in memory whose terms lie before, around and after the sum, at strides of both signs. It is
// launched as test/cases/README.md says.
kernel void k(global uint *out, global const uint *in)
{
    int id = get_global_id(0), count = 1 + in[id] % 4, stride = (int)(in[id + 256] % 5) - 2;
    global uint *own = out + 16 * id, *sum = own + in[id + 512] % 13;
    for (int i = 0; i < 16; i++)
        own[i] = in[16 * id + i];
    // The compiler cannot see that this is `own + 6`, since in[0] is 0.
    global const uint *terms = (global const uint *)(((size_t)own + 24) ^ in[0]);
    for (int i = 0; i < count; i++)
        *sum = *sum * 3 + terms[i * stride];

    // Running totals, whose terms are the same place, the next one, or elsewhere.
    global const uint *steps = id % 3 < 2 ? own + id % 3 : in;
    steps = (global const uint *)((size_t)steps ^ in[0]);
    for (int i = 1; i < 11 + count; i++)
        own[i] = own[i - 1] + steps[i];
}
