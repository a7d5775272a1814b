// The strength of the edges in an n by n RGBA image, by Sobel's operator on its brightness.
//
//   clpipe run edges.cl edges --global=512,512 int=512 in:image2d:uchar4:512x512:norm=random \
//       out:float:262144

constant sampler_t NEAREST = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void edges(int n, read_only image2d_t image, global float *strengths)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float2 slope = 0;

    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++) {
            float4 pixel = read_imagef(image, NEAREST, at + (int2)(dx, dy));
            float brightness = dot(pixel.xyz, (float3)(0.25f, 0.625f, 0.125f));
            slope += brightness * (float2)(dx * (dy ? 1 : 2), dy * (dx ? 1 : 2));
        }
    strengths[at.y * n + at.x] = length(slope);
}
