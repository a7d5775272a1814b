kernel void k(global int *out, int n)
{
    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(n), ^{ out[get_global_id(0)] = n; });
}
