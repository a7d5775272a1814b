// Reduces the many builtins on images to the few that ../images.c turns into one instruction each.
// Those few have no bodies. Some are OpenCL's own, such as a read of a 2D image with a sampler. The
// others are overloads that only this file has, declared with INSTRUCTION. Their arguments are in
// PTX's order, in which an array's layer comes before the coordinates, and a write has its texel
// before them.
//
// In the macros, I is a type of image, C a type of coordinates, and V a type of texel.
#include "device.h"

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define INSTRUCTION __attribute__((overloadable))

// The layer of an array is a coordinate that is rounded to the nearest integer, and at least 0.
static uint __attribute__((overloadable, always_inline)) layer_of(int at) { return max(at, 0); }
static uint __attribute__((overloadable, always_inline)) layer_of(float at)
{
    uint layer;
    __asm("cvt.rni.sat.u32.f32 %0, %1;" : "=r"(layer) : "f"(at));
    return layer;
}

#define READ_ARRAY(V, read, T)                                                                     \
    V INSTRUCTION read(read_only image1d_array_t, sampler_t, uint, T);                             \
    V INSTRUCTION read(read_only image2d_array_t, sampler_t, uint, T##3);                          \
    BUILTIN V read(read_only image1d_array_t image, sampler_t sampler, T##2 at)                    \
    {                                                                                              \
        return read(image, sampler, layer_of(at.y), at.x);                                         \
    }                                                                                              \
    BUILTIN V read(read_only image2d_array_t image, sampler_t sampler, T##4 at)                    \
    {                                                                                              \
        return read(image, sampler, layer_of(at.z), at.xyy);                                       \
    }
// A read with no sampler.
#define READ_PLAINLY(V, read, I, C)                                                                \
    BUILTIN V read(read_only I image, C at)                                                        \
    {                                                                                              \
        const sampler_t plain = CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;                             \
        return read(image, plain, at);                                                             \
    }
// A 1D image that is no buffer takes only real coordinates.
#define READS(V, read)                                                                             \
    V INSTRUCTION read(read_only image1d_buffer_t, sampler_t, int);                                \
    BUILTIN V read(read_only image1d_t image, sampler_t sampler, int at)                           \
    {                                                                                              \
        return read(image, sampler, (float)at);                                                    \
    }                                                                                              \
    READ_ARRAY(V, read, int) READ_ARRAY(V, read, float)                                            \
    READ_PLAINLY(V, read, image1d_t, int) READ_PLAINLY(V, read, image1d_buffer_t, int)             \
    READ_PLAINLY(V, read, image1d_array_t, int2) READ_PLAINLY(V, read, image2d_t, int2)            \
    READ_PLAINLY(V, read, image2d_array_t, int4) READ_PLAINLY(V, read, image3d_t, int4)
READS(float4, read_imagef)
READS(int4, read_imagei)
READS(uint4, read_imageui)

#define READ_HALVES(I, C)                                                                          \
    BUILTIN half4 read_imageh(read_only I image, sampler_t sampler, C at)                          \
    {                                                                                              \
        return __builtin_convertvector(read_imagef(image, sampler, at), half4);                    \
    }
READ_HALVES(image1d_t, int) READ_HALVES(image1d_t, float)
READ_HALVES(image1d_array_t, int2) READ_HALVES(image1d_array_t, float2)
READ_HALVES(image2d_t, int2) READ_HALVES(image2d_t, float2)
READ_HALVES(image2d_array_t, int4) READ_HALVES(image2d_array_t, float4)
READ_HALVES(image3d_t, int4) READ_HALVES(image3d_t, float4)

// PTX's store converts each channel to the image's type, but does not put the channels in the image's
// order, so this does.
static uint4 __attribute__((always_inline)) in_order(uint4 colour, int order)
{
    switch (order) {
    case CLK_A: return colour.wyzw;
    case CLK_RA: return colour.xwzw;
    case CLK_BGRA: return colour.zyxw;
    case CLK_ARGB: return colour.wxyz;
    default: return colour;
    }
}

// The writes, which all pass their texel as 32-bit words, and the read of halves with no sampler.
// `place` is the coordinates `at` in PTX's order, padded to the length that PTX takes.
#define TEXELS(I, C, place)                                                                        \
    void INSTRUCTION write_imageui(write_only I, uint4, C);                                        \
    BUILTIN void write_imageui(write_only I image, C at, uint4 colour)                             \
    {                                                                                              \
        write_imageui(image, in_order(colour, get_image_channel_order(image)), place);             \
    }                                                                                              \
    BUILTIN void write_imagei(write_only I image, C at, int4 colour)                               \
    {                                                                                              \
        write_imageui(image, at, as_uint4(colour));                                                \
    }                                                                                              \
    BUILTIN void write_imagef(write_only I image, C at, float4 colour)                             \
    {                                                                                              \
        write_imageui(image, at, as_uint4(colour));                                                \
    }                                                                                              \
    BUILTIN void write_imageh(write_only I image, C at, half4 colour)                              \
    {                                                                                              \
        write_imagef(image, at, __builtin_convertvector(colour, float4));                          \
    }                                                                                              \
    BUILTIN half4 read_imageh(read_only I image, C at)                                             \
    {                                                                                              \
        return __builtin_convertvector(read_imagef(image, at), half4);                             \
    }
TEXELS(image1d_t, int, at)
TEXELS(image1d_buffer_t, int, at)
TEXELS(image1d_array_t, int2, at.yx)
TEXELS(image2d_t, int2, at)
TEXELS(image2d_array_t, int4, at.zxyy)
TEXELS(image3d_t, int4, at.xyzz)

#define PLANE(I)                                                                                   \
    BUILTIN int2 get_image_dim(I image)                                                            \
    {                                                                                              \
        return (int2)(get_image_width(image), get_image_height(image));                            \
    }
#define DIMENSIONS(access)                                                                         \
    PLANE(access image2d_t) PLANE(access image2d_array_t)                                          \
    BUILTIN int4 get_image_dim(access image3d_t image)                                             \
    {                                                                                              \
        return (int4)(get_image_width(image), get_image_height(image), get_image_depth(image), 0); \
    }
DIMENSIONS(read_only)
DIMENSIONS(write_only)
