// A conversion with a rounding mode is an instruction, whichever writer is used. Rusticl cannot
// link one that is left as a call.
// RUN: clpipe --strict -O0 -cl-ext=+cl_khr_fp16 %s -o k.spvasm
// RUN: FileCheck %s --implicit-check-not=OpFunctionCall < k.spvasm
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

// CHECK-DAG: OpDecorate [[SIGNED:%[0-9a-z_]+]] FPRoundingMode RTZ
// CHECK-DAG: OpDecorate [[UNSIGNED:%[0-9a-z_]+]] FPRoundingMode RTP
// CHECK-DAG: OpDecorate [[NARROWED:%[0-9a-z_]+]] FPRoundingMode RTN
// CHECK-DAG: [[SIGNED]] = OpConvertSToF
// CHECK-DAG: [[UNSIGNED]] = OpConvertUToF
// CHECK-DAG: [[NARROWED]] = OpFConvert
kernel void k(global half4 *halves, global double *real, short4 small, ulong large, float4 wide)
{
    halves[0] = convert_half4_rtz(small);
    *real = convert_double_rtp(large);
    halves[1] = convert_half4_rtn(wide);
}
