// The pull of every body on each one. A body is its position, with its mass in w.
//
//   clpipe run nbody.cl nbody --global=2048 int=2048 in:float4:2048=random out:float4:2048

#define SOFTENING 0.01f

kernel void nbody(int count, global const float4 *bodies, global float4 *pulls)
{
    float3 here = bodies[get_global_id(0)].xyz, pull = 0;

    for (int i = 0; i < count; i++) {
        float3 way = bodies[i].xyz - here;
        float inverse = rsqrt(dot(way, way) + SOFTENING);
        pull += way * (bodies[i].w * inverse * inverse * inverse);
    }
    pulls[get_global_id(0)] = (float4)(pull, 0);
}
