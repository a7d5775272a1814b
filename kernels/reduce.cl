// Each group sums 16 values a work-item, then folds those sums in local memory.
// The group size must be a power of two.
//
//   clpipe run reduce.cl reduce --global=262144 --local=256 \
//       in:uint:4194304=random local:uint:256 out:uint:1024

#define PER_ITEM 16

kernel void reduce(global const uint *values, local uint *scratch, global uint *sums)
{
    uint id = get_local_id(0), size = get_local_size(0);
    global const uint *own = values + get_group_id(0) * size * PER_ITEM;
    uint sum = 0;

    for (uint i = 0; i < PER_ITEM; i++)
        sum += own[i * size + id];
    scratch[id] = sum;
    for (uint step = size / 2; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < step)
            scratch[id] += scratch[id + step];
    }
    if (id == 0)
        sums[get_group_id(0)] = scratch[0];
}
