// A filter over 4 channels of a 3D grid: four loops deep, each asking to be unrolled.
// Try it with --unroll-threshold=200. The grid wraps round, and its size is a power of two.
//
//   clpipe run nest.cl nest --global=65536 uint=65535 in:int:65536=iota in:int:108=2 out:int:65536

#define SIDE 3
#define CHANNELS 4

kernel void nest(uint mask, global const int *grid, constant int *weights, global int *out)
{
    uint at = get_global_id(0);
    int sum = 0;

#pragma unroll
    for (uint channel = 0; channel < CHANNELS; channel++)
#pragma unroll
        for (uint z = 0; z < SIDE; z++)
#pragma unroll
            for (uint y = 0; y < SIDE; y++)
#pragma unroll
                for (uint x = 0; x < SIDE; x++)
                    sum += (grid[(at + channel * 4096 + z * 256 + y * 16 + x) & mask] & 255) *
                           (weights[((channel * SIDE + z) * SIDE + y) * SIDE + x] & 255);
    out[at] = sum;
}
