// What the preset does for a driver that vectorises across work-items. Each check also fails with
// its pass disabled.
// RUN: echo '{"devices": [{"address_bits": 64, "profile": "mul24=cut lanes=items"}]}' >cpu.json
// RUN: compile() { clpipe --strict --profile=cpu.json --stop-after=optimise %s "$@"; }
// RUN: compile -o all.ll
// RUN: needs() {
// RUN:   FileCheck %s --check-prefix=$2 --input-file=all.ll
// RUN:   compile $1 -o less.ll
// RUN:   fails 1 'error: ' FileCheck %s --check-prefix=$2 --input-file=less.ll
// RUN: }
// RUN: needs --disable-pass=version-cuts TWICE
// RUN: needs --disable-pass=index-rows ROWS
// RUN: needs --disable-pass=sign-indexes SIGNED
// RUN: needs --disable-pass=hide-negated-ids HIDDEN
// RUN: needs --disable-pass=keep-own-vectors HINTED
// RUN: needs --unroll-threshold=1000 ROLLED
// With the launch's size as a fact, one body serves, and has no cut of the id.
// RUN: compile --kernel=rows --assume=global=64,64 --assume=global-offset=0,0 -o known.ll
// RUN: occurs 1 'store float' known.ll
// RUN: grep 'getelementptr \[4 x i8\]' known.ll

// TWICE-LABEL: @rows(
// TWICE: icmp {{.*}}%columns
// TWICE: call {{.*}} @_Z17get_global_offsetj(
// TWICE: icmp ult i64 {{.*}}, 8388608
// TWICE-COUNT-2: store float
// TWICE-LABEL: @with_barrier(
// TWICE-COUNT-2: call {{.*}} @_Z7barrierj(
// ROWS-LABEL: @rows(
// ROWS: phi i64
// ROWS: getelementptr [4 x i8]
// ROWS-LABEL: @with_barrier(
kernel void rows(global uchar *bytes, int step, int offset, int columns, int count)
{
    int x = get_global_id(0);
    if (x >= columns)
        return;
    int place = mad24((int)get_global_id(1), step, mad24(x, 4, offset));
    for (int i = 0; i < count; i++, place += step)
        *(global float *)(bytes + place) = i;
}

// SIGNED-LABEL: @with_barrier(
// SIGNED-NOT: zext {{(nneg )?}}i32 %sub
// SIGNED-LABEL: @mirror(
kernel void with_barrier(global int *p, local int *shared)
{
    int x = get_local_id(0);
    shared[x] = p[mul24((int)get_global_id(0), 2)];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (x >= 64)
        p[x - 64] = shared[x - 64];
}

// HIDDEN-LABEL: @mirror(
// HIDDEN: [[ZERO:%.*]] = sext i1
// HIDDEN-NEXT: xor i32 {{.*}}, [[ZERO]]
kernel void mirror(global uchar *from, global uchar *to, int n)
{
    int x = get_global_id(0);
    to[(n - 1 - x) * 3] = from[x * 3];
}

// HINTED: @borders({{.*}} !vec_type_hint
// HINTED: @tail(
// HINTED-NOT: !vec_type_hint
// HINTED: ret void
#define PIXEL(i) (x + i < n ? row[x + i] : 0)
#define FOUR(row_start)                                                                            \
    row = row_start;                                                                               \
    sum += x + 4 <= n ? vload4(0, row + x) : (float4)(PIXEL(0), PIXEL(1), PIXEL(2), PIXEL(3));     \
    out[x] = sum
kernel void borders(global float *in, global float4 *out, int n)
{
    int x = get_global_id(0) * 4;
    global float *row;
    float4 sum = 0;
#pragma unroll
    for (int y = 0; y < 6; y++) {
        FOUR(in + y * n);
    }
}

kernel void tail(global float *in, global float4 *out, int n)
{
    int x = get_global_id(0) * 4;
    global float *row;
    float4 sum = 0;
    FOUR(in);
}

// ROLLED-LABEL: @tiles(
// ROLLED: fadd
// ROLLED-NOT: fadd
// ROLLED: ret void
kernel void tiles(global float *p, local float *tile, int n)
{
    float sum = 0;
    for (int y = 0; y < n; y++) {
        tile[get_local_id(0)] = p[y + get_global_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = 0; i < 8; i++)
            sum += tile[i];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    p[get_global_id(0)] = sum;
}
