// A load becomes volatile if its value is kept past a barrier or a loop while its memory changes.
// With no other pass before it, each value here goes through a variable.
// RUN: check_pass spirv-held-loads %s --implicit-check-not=volatile
#define BARRIER barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

// CHECK-LABEL: define {{.*}}reverse(
// CHECK: load volatile i32, {{.*}}addrspace(3)
kernel void reverse(local uint *t)
{
    size_t l = get_local_id(0);
    uint held = t[63 - l];
    BARRIER;
    t[l] = held;
}

// CHECK-LABEL: define {{.*}}past_a_loop(
// CHECK: load volatile i32, {{.*}}addrspace(1)
kernel void past_a_loop(global uint *out, global const uint *in, uint n)
{
    size_t i = get_global_id(0);
    uint held = out[i], sum = 0;
    out[i] = 7;
    for (uint j = 0; j < n; j++)
        sum += in[i + j];
    out[i + 256] = held + sum;
}

// CHECK-LABEL: define {{.*}} @peek(
// CHECK: load volatile i32, {{.*}}addrspace(3)
uint peek(local uint *t)
{
    return mul24(t[get_local_id(0) ^ 1], 3u);
}

kernel void through_a_helper(local uint *t)
{
    uint held = peek(t);
    BARRIER;
    t[get_local_id(0)] = held;
}

typedef struct {
    uint first, second, third;
} triple;

// CHECK-LABEL: define {{.*}}copied(
// CHECK: @llvm.memcpy{{.*}}addrspace(3){{.*}}, i1 true)
kernel void copied(local triple *t)
{
    triple held = t[get_local_id(0) ^ 1];
    BARRIER;
    t[get_local_id(0)].first = held.second;
}

// The rest stay as they are.
// CHECK-LABEL: define {{.*}}never_changed(
kernel void never_changed(global uint *out, global const uint *in, local uint *t)
{
    uint held = in[get_global_id(0)];
    t[get_local_id(0)] = held;
    BARRIER;
    out[get_global_id(0)] = held + t[0];
}

kernel void changed_after_the_loop(global uint *out, global const uint *in, uint n)
{
    size_t i = get_global_id(0);
    uint held = out[i], sum = 0;
    for (uint j = 0; j < n; j++)
        sum += in[i + j];
    out[i] = held + sum;
}

kernel void tiles(global uint *out, global const uint *in, local uint *t, uint n)
{
    uint l = get_local_id(0), sum = 0;
    for (uint tile = 0; tile < n; tile += 64) {
        t[l] = in[tile + l];
        BARRIER;
        for (uint j = 0; j < 64; j++)
            sum += t[j] * t[l];
        BARRIER;
    }
    out[get_global_id(0)] = sum;
}
