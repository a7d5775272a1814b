// Counts bytes, 16 a work-item. Each group counts in local memory and then adds to the total.
//
//   clpipe run histogram.cl histogram --global=65536 --local=256 \
//       in:uchar:1048576=random inout:uint:256

#define BINS 256
#define PER_ITEM 16

kernel void histogram(global const uchar *bytes, global uint *counts)
{
    local uint own[BINS];

    for (uint bin = get_local_id(0); bin < BINS; bin += get_local_size(0))
        own[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = 0; i < PER_ITEM; i++)
        atomic_inc(&own[bytes[i * get_global_size(0) + get_global_id(0)]]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint bin = get_local_id(0); bin < BINS; bin += get_local_size(0))
        atomic_add(&counts[bin], own[bin]);
}
