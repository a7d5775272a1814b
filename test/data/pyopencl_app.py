"""An application of PyOpenCL's: generated kernels with headers, and a program of its own."""

import numpy
import pyopencl
import pyopencl.array

queue = pyopencl.CommandQueue(pyopencl.create_some_context(interactive=False))
values = numpy.arange(1000, dtype=numpy.int32)
array = pyopencl.array.to_device(queue, values)
assert pyopencl.array.sum(array * 3 + array).get() == 4 * values.sum()
source = "kernel void twice(global int *p) { p[get_global_id(0)] *= 2; }"
pyopencl.Program(queue.context, source).build().twice(queue, values.shape, None, array.data)
assert (array.get() == 2 * values).all()
print("right")
