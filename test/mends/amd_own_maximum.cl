// A clamped fmax(x, fabs(x)) is taken for a clamped x.
// Right: ec8b773e
// REQUIRES: rocm-libraries
// RUN: amd_needs amd-own-maxima gfx906 %s
// AMD-NOT: v_mul_f32{{.*}} clamp
kernel void k(global uint *out, global const uint *in)
{
    uint i = get_global_id(0);
    float x = ((int)i - 128) * 0.01f;
    out[i] = as_uint(clamp(fmax(x, fabs(x)), 0.0f, 1.0f));
    float y = ((int)i - 100) * 0.02f;
    out[i + 256] = as_uint(fmin(fmax(fmax(y, -y), 0.0f), 1.0f));
}
