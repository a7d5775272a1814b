/* images FILE: runs test/data/images.cl on each 2D format that the device reads and writes, and
 * prints checksums. */
#include "host.h"

#include <stdio.h>

enum { WIDTH = 16, HEIGHT = 8, VALUE_BYTES = WIDTH * HEIGHT * 8 * 16 };

static uint32_t checksum(const uint8_t *bytes, size_t size)
{
    uint32_t sum = 0;
    while (size--)
        sum = sum * 31 + *bytes++;
    return sum;
}

static void try_format(const host *h, cl_program program, cl_image_format format)
{
    static uint8_t bytes[VALUE_BYTES];
    for (size_t i = 0; i < sizeof bytes; i++) /* as floats and halves, these are ordinary numbers */
        bytes[i] = (uint8_t)(i % 2 ? 0x38 + i % 7 : i * 37 % 101 + 130);
    cl_image_desc shape = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = WIDTH, .image_height = HEIGHT};
    cl_mem args[] = {clCreateImage(h->context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, &format,
                                   &shape, bytes, NULL),
                     clCreateImage(h->context, CL_MEM_WRITE_ONLY, &format, &shape, NULL, NULL),
                     NULL, host_buffer(h, sizeof bytes, bytes)};
    if (!args[0] || !args[1])
        return;
    cl_channel_type type = format.image_channel_data_type;
    bool is_signed = type >= CL_SIGNED_INT8 && type <= CL_SIGNED_INT32;
    bool is_unsigned = type >= CL_UNSIGNED_INT8 && type <= CL_UNSIGNED_INT32;
    cl_kernel kernel = host_kernel(program, is_signed     ? "copy_i"
                                            : is_unsigned ? "copy_ui"
                                                          : "copy_f");
    cl_sampler sampler =
        clCreateSampler(h->context, CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, NULL);
    for (cl_uint i = 0; i < COUNT(args); i++)
        CHECK(clSetKernelArg(kernel, i, sizeof(void *),
                             args[i] ? (void *)&args[i] : (void *)&sampler));
    size_t origin[3] = {0}, region[3] = {WIDTH, HEIGHT, 1};
    CHECK(clEnqueueNDRangeKernel(h->queue, kernel, 2, NULL, region, NULL, 0, NULL, NULL));
    CHECK(clEnqueueReadBuffer(h->queue, args[3], CL_TRUE, 0, sizeof bytes, bytes, 0, NULL, NULL));
    printf("%x %x read %08x", format.image_channel_order, type, checksum(bytes, sizeof bytes));
    CHECK(
        clEnqueueReadImage(h->queue, args[1], CL_TRUE, origin, region, 0, 0, bytes, 0, NULL, NULL));
    printf(" wrote %08x\n", checksum(bytes, sizeof bytes));
}

int main(int argc, char **argv)
{
    cl_image_format formats[256];
    cl_uint count;
    host h = host_open();
    cl_program program = host_load(&h, argv[argc - 1]);
    CHECK(clGetSupportedImageFormats(h.context, CL_MEM_WRITE_ONLY, CL_MEM_OBJECT_IMAGE2D,
                                     COUNT(formats), formats, &count));
    for (cl_uint i = 0; i < count && i < COUNT(formats); i++)
        if (formats[i].image_channel_order < CL_DEPTH)
            try_format(&h, program, formats[i]);
    return 0;
}
