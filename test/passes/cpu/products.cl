// mul24 and mad24 become the driver's own arithmetic. Only an index promises not to wrap.
// RUN: check_pass expand-full-products %s --check-prefix=FULL
// RUN: check_pass expand-cut-products %s --check-prefix=CUT
// RUN: clpipe --strict --stop-after=optimise --passes=expand-cut-products %s -o cut.ll
// RUN: clpipe --strict --stop-after=optimise --passes=settle-cuts cut.ll | FileCheck %s --check-prefix=SETTLED
// RUN: clpipe --strict --passes=cpu-passes --stop-after=optimise %s -o all.ll
// RUN: not grep 'call.*mad24' all.ll
// With no device, a GPU may get the code, and has an instruction for them.
// RUN: says @_Z5mad24iii clpipe --strict --stop-after=optimise %s

// FULL-LABEL: @index(
// FULL: [[PRODUCT:%.*]] = mul nsw i32 %y, %step
// FULL-NEXT: add nsw i32 [[PRODUCT]], %x
// CUT-LABEL: @index(
// CUT: [[Y:%.*]] = call {{.*}} @_Z5mul24ii(i32 %y, i32 1)
// CUT: [[STEP:%.*]] = call {{.*}} @_Z5mul24ii(i32 %step, i32 1)
// CUT-NEXT: mul nsw i32 [[Y]], [[STEP]]
// SETTLED-LABEL: @index(
// SETTLED: [[HIGH:%.*]] = shl i32 %y, 8
// SETTLED-NEXT: ashr i32 [[HIGH]], 8
kernel void index(global int *p, int x, int y, int step)
{
    p[mad24(y, step, x)] = 0;
}

// An unsigned index may pass the largest int.
// FULL-LABEL: @far(
// FULL: [[PRODUCT:%.*]] = mul i32 %y, %step
// FULL-NEXT: add i32 [[PRODUCT]], %x
kernel void far(global uchar *p, int x, int y, int step)
{
    uint place = mad24(y, step, x);
    p[place] = 0;
}

// FULL-LABEL: @values(
// FULL: mul i32 %a, %b
// CUT-LABEL: @values(
// CUT: mul i32 %u, %u
// SETTLED-LABEL: @values(
// SETTLED: [[SMALL:%.*]] = and i32 %a, 65535
// SETTLED-NEXT: mul i32 [[SMALL]], 3
kernel void values(global int *p, int a, int b, uint u)
{
    p[0] = mul24(a, b);
    p[1] = mul24(u, u);
    p[2] = mul24(a & 0xffff, 3);
}
