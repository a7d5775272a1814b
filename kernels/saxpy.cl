// y = a * x + y.
//
//   clpipe run saxpy.cl saxpy --global=4194304 float=2 in:float:4194304=iota inout:float:4194304=1

kernel void saxpy(float a, global const float *x, global float *y)
{
    size_t i = get_global_id(0);
    y[i] = a * x[i] + y[i];
}
