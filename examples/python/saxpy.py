"""Compiles a kernel with clpipe, loads it into PyOpenCL, and calls it as usual."""

import clpipe
import numpy as np
import pyopencl as cl

SOURCE = """
kernel void saxpy(float a, global const float *x, global float *y)
{
    y[get_global_id(0)] += a * x[get_global_id(0)];
}
"""

bundle = clpipe.compile(SOURCE, "-O2")  # bytes, which can be saved and shipped
context = cl.create_some_context(interactive=False)
program = clpipe.load(context, bundle)

queue = cl.CommandQueue(context)
x, y = np.arange(4, dtype=np.float32), np.ones(4, dtype=np.float32)
buffers = [cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=each) for each in (x, y)]
program.saxpy(queue, x.shape, None, np.float32(2), *buffers)
cl.enqueue_copy(queue, y, buffers[1])
print(y)
