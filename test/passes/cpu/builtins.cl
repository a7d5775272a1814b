// Simple builtins become instructions: a few for any device, and more where a profile asks.
// RUN: check_pass expand-builtins %s --check-prefix=ANY
// RUN: check_pass expand-more-builtins %s --check-prefix=MORE
// RUN: check_pass fuse-multiply-adds %s --check-prefix=FUSED

// ANY-LABEL: @integers(
// ANY: icmp slt i32
// ANY: icmp ugt <4 x i32>
// ANY: zext <4 x i8> {{.*}} to <4 x i32>
// ANY: call {{.*}} @_Z5clampiii(
// MORE-LABEL: @integers(
// MORE-NOT: @_Z5clampiii(
// MORE-NOT: @_Z17convert_uchar_sati(
// MORE: ret void
kernel void integers(global int *p, global uint4 *v, global uchar4 *bytes)
{
    p[0] = min(p[1], p[2]);
    v[0] = max(v[1], 7u);
    v[2] = convert_uint4(bytes[0]);
    p[3] = clamp(p[4], 0, 9) + convert_uchar_sat(p[5]);
}

// ANY-LABEL: @reals(
// ANY: call {{.*}} @_Z3minff(
// MORE-LABEL: @reals(
// MORE: fcmp olt float
// MORE: call {{.*}} @_Z4rintf(
// MORE: call {{.*}} @_Z15convert_int_satf(
// FUSED-LABEL: @reals(
// FUSED: call float @llvm.fma.f32(
// FUSED: call float @llvm.fma.f32(
kernel void reals(global float *p, global int *q)
{
    p[0] = min(p[1], p[2]);
    q[0] = convert_uchar_sat_rte(p[3]);
    q[1] = convert_int_sat(p[4]);
    p[5] = p[6] * p[7] + p[8];
    p[9] = mad(p[6], p[7], p[8]);
}
