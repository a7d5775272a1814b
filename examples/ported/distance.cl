/* How far each row of bytes is from the first row. The host sets these macros:
 *   GROUP    the size of a work-group, by vendor
 *   USE_SAD  on AMD's GPUs, which have an instruction for the job
 *   SQUARED  if the job asks for squared differences
 *   LENGTH   the job's number of words in a row */
#include "differ.h"

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void distances(global const uint *rows,
                                                                         global uint *out)
{
    size_t row = get_global_id(0);
    uint sum = 0;
    for (uint i = 0; i < LENGTH; i++)
        sum += differ(rows[i], rows[row * LENGTH + i]);
    out[row] = sum;
}
