// LLVM inlines a function with one caller whatever its size; the limit does not.
// RUN: clpipe --strict %s -o - -S | not grep 'OpFunctionCall %uint'
// RUN: clpipe --strict --inline-threshold=15 %s -o k.spv; valid k.spv
// RUN: spirv-dis k.spv | FileCheck %s
// CHECK: %large = OpFunction %uint {{.*}}DontInline
// CHECK-NOT: OpFunctionCall %uint %small
// CHECK: OpFunctionCall %uint %large
// CHECK-NOT: OpFunctionCall %uint %small
// RUN: clpipe --strict --inline-threshold=15 %s -o k.ll; grep noinline k.ll

#define MIX(x) x = x * x + (x >> 3);
uint small(uint x) { return x + 1; }
uint large(uint x) { MIX(x) MIX(x) MIX(x) MIX(x) MIX(x) MIX(x) MIX(x) MIX(x) return x; }
kernel void k(global uint *p) { *p = small(large(*p)); }
