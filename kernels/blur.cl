// A 5 by 5 Gaussian blur of an n by n RGBA image. Pixels past the edge repeat the edge.
//
//   clpipe run blur.cl blur --global=512,512 int=512 in:uchar4:262144=random out:uchar4:262144

constant uint WEIGHTS[5] = {1, 4, 6, 4, 1};

kernel void blur(int n, global const uchar4 *image, global uchar4 *blurred)
{
    int x = get_global_id(0), y = get_global_id(1);
    uint4 sum = 128;

    for (int dy = -2; dy <= 2; dy++)
        for (int dx = -2; dx <= 2; dx++) {
            uchar4 pixel = image[clamp(y + dy, 0, n - 1) * n + clamp(x + dx, 0, n - 1)];
            sum += WEIGHTS[dy + 2] * WEIGHTS[dx + 2] * convert_uint4(pixel);
        }
    blurred[y * n + x] = convert_uchar4(sum >> 8);
}
