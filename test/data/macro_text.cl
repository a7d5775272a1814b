/* The checksum depends on how the macro S is spelled. */
#define QUOTE(...) #__VA_ARGS__
#define TEXT(...) QUOTE(__VA_ARGS__)

constant char text[] = TEXT(S);

kernel void k(global uint *out, global const uint *in)
{
    size_t i = get_global_id(0);
    out[i] = i < sizeof text ? text[i] : 0;
}
