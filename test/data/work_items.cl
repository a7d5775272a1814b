// Every work-item function in every dimension, folded into a word a work-item.
kernel void k(global uint *out)
{
    size_t slot = 0, sum = get_work_dim();
    for (uint d = get_work_dim(); d-- > 0;)
        slot = slot * get_global_size(d) + get_global_id(d) - get_global_offset(d);
    for (uint d = 0; d < 3; d++) {
        size_t values[] = {get_global_id(d),  get_global_size(d), get_global_offset(d), get_group_id(d),
                           get_num_groups(d), get_local_id(d),    get_local_size(d)};
        for (uint i = 0; i < 7; i++)
            sum = sum * 1000003 + values[i];
    }
    out[slot] = sum ^ sum >> 32;
}
