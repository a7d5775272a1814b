// Facts about the host's launches do not hold for a block that the device enqueues.
// RUN: clpipe -cl-std=CL2.0 %s --assume=local=8 --assume=global=8 --stop-after=specialise | FileCheck %s

// CHECK: define {{.*}}@parent({{.*}}!reqd_work_group_size
// CHECK: define {{.*}}@width(
// CHECK-NEXT: entry:
// CHECK-NEXT: call {{.*}}get_local_size
// CHECK: define {{.*}}@__parent_block_invoke_kernel(
// CHECK-NOT: !reqd_work_group_size
static int width(void) { return get_local_size(0); }

kernel void parent(global int *p)
{
    p[0] = width();
    enqueue_kernel(get_default_queue(), 0, ndrange_1D(4, 4), ^{ p[1] = width(); });
}
