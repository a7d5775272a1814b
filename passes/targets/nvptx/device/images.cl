// 2D images, in terms of what ../images.c turns into instructions.
#include "device.h"

void __surface_store(write_only image2d_t image, int2 at, uint4 texel);

// The store converts to the image's type, but leaves the order of the channels to us.
BUILTIN void write_imageui(write_only image2d_t image, int2 at, uint4 colour)
{
    switch (get_image_channel_order(image)) {
    case CLK_A: colour.x = colour.w; break;
    case CLK_RA: colour.y = colour.w; break;
    case CLK_BGRA: colour = colour.zyxw; break;
    case CLK_ARGB: colour = colour.wxyz; break;
    }
    __surface_store(image, at, colour);
}
BUILTIN void write_imagei(write_only image2d_t image, int2 at, int4 colour)
{
    write_imageui(image, at, as_uint4(colour));
}
BUILTIN void write_imagef(write_only image2d_t image, int2 at, float4 colour)
{
    write_imageui(image, at, as_uint4(colour));
}

#define DIMENSIONS(access)                                                  \
    BUILTIN int2 get_image_dim(access image2d_t image)                      \
    {                                                                       \
        return (int2)(get_image_width(image), get_image_height(image));     \
    }
DIMENSIONS(read_only)
DIMENSIONS(write_only)
