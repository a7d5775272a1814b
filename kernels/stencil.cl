// One step of heat diffusion on an n by n grid. The border keeps its values.
//
//   clpipe run stencil.cl stencil --global=2048,2048 int=2048 \
//       in:float:4194304=random out:float:4194304

kernel void stencil(int n, global const float *restrict now, global float *restrict next)
{
    int x = get_global_id(0), y = get_global_id(1), at = y * n + x;
    float value = now[at];

    if (x > 0 && y > 0 && x < n - 1 && y < n - 1)
        value += 0.2f * (now[at - 1] + now[at + 1] + now[at - n] + now[at + n] - 4 * value);
    next[at] = value;
}
