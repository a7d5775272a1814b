// A layer of a neural network, whose 64 inputs and 64 by n weights are stored as halves. It adds
// into its output, as much code that was first written for a CPU does.
//
//   clpipe run dense.cl dense --global=4096 in:half:262144=0.5 in:half:64=0.0078125 out:float:4096

kernel void dense(global const half *weights, global const half *inputs, global float *outputs)
{
    size_t i = get_global_id(0), n = get_global_size(0);

    outputs[i] = 0;
    for (size_t k = 0; k < 64; k++)
        outputs[i] += vload_half(k * n + i, weights) * vload_half(k, inputs);
    outputs[i] = tanh(outputs[i] / 16);
}
