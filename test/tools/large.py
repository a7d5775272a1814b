"""large.py SHAPE SIZE

Prints a case in which one thing is as large as SIZE says.
"""

import sys
from typing import Callable

KERNEL = "kernel void k(global uint *out, global const uint *in)"
START = "uint g = get_global_id(0), x = in[g];"


def each(pattern: str, size: int, between: str = ", ") -> str:
    """`pattern` with each {i}, and with {v} as a value that differs for each."""
    return between.join(pattern.format(i=i, v=i * 2654435761 % 1000003) for i in range(size))


def table(size: int) -> str:
    return f"""constant uint t[] = {{{each("{v}", size)}}};
        {KERNEL} {{ {START} out[g] = t[x % {size}] + t[{size - 1} - g] + t[{size - 2}]; }}"""


def nested_table(size: int) -> str:
    """Long arrays inside a struct inside an array, in global memory, with a pointer into them."""
    row = each("{v} % 251", size)
    return f"""typedef struct {{ uchar first, bytes[{size}]; ulong last; }} S;
        global S t[2] = {{{{1, {{{row}}}, 2}}, {{3, {{{row[row.index(",") + 1:]}, 9}}, 4}}}};
        global uchar *global end = &t[1].bytes[{size - 1}];
        {KERNEL} {{ {START} global S *s = &t[g & 1];
            out[g] = s->first + s->bytes[x % {size}] * s->last + *(end - g); }}"""


def unions(size: int) -> str:
    """Clang makes a struct of an array whose elements are initialised in different ways."""
    return f"""typedef union {{ uint word; ushort two[2]; }} U;
        constant U t[] = {{{{.two = {{1, 2}}}}, {each("{{{v}}}", size)}}};
        {KERNEL} {{ {START}
        out[g] = t[x % {size}].word + t[{size} - g].word + t[0].two[g & 1]; }}"""


def string(size: int) -> str:
    text = each("{v}", size // 6, " ").ljust(size, ".")[:size]
    return f"""constant char t[] = "{text}";
        {KERNEL} {{ {START} out[g] = t[x % {size}] + 256 * t[{size} - g]; }}"""


def parameters(size: int) -> str:
    return f"""__attribute__((noinline)) uint f({each("uint a{i}", size)})
        {{ return {each("a{i} * {v}u", size, " ^ ")}; }}
        {KERNEL} {{ {START} out[g] = f({each("in[g + {i}]", size)}); }}"""


def kernel_parameters(size: int) -> str:
    return f"""kernel void k(global uint *out, {each("uchar a{i}", size - 1)})
        {{ *out = {each("a{i}", size - 1, " + ")}; }}"""


def switch(size: int) -> str:
    return f"""uint pick(uint x) {{ uint r = 1;
        switch (x) {{ {each("case {i} * 37: r = {v}; break;", size, " ")} }} return r; }}
        {KERNEL} {{ {START} out[g] = pick(x); }}"""


def members(size: int) -> str:
    return f"""typedef struct {{ {each("uchar m{i};", size, " ")} }} S;
        {KERNEL} {{ {START} out[g] = x + ((global const S *)in)[g >> 9].m999; }}"""


def depth(size: int) -> str:
    structs = " ".join(f"typedef struct {{ S{i} in; uint v; }} S{i + 1};" for i in range(size))
    return f"""typedef uint S0; {structs}
        {KERNEL} {{ {START} out[g] = ((global const S{size} *)in)[x & 3].v; }}"""


def helper_name(size: int) -> str:
    name = "n" * size
    return f"""typedef struct s{name} {{ uint a, b; }} S;
        constant S t{name}[] = {{{{1, 2}}, {{3, 4}}}};
        __attribute__((noinline)) uint f{name}(uint p{name}) {{ return t{name}[p{name} & 1].b; }}
        {KERNEL} {{ {START} uint v{name} = f{name}(x); out[g] = v{name}; }}"""


def kernel_name(size: int) -> str:
    return f"kernel void {'k' * size}(global uint *out) {{ *out = 1; }}"


SHAPES: list[Callable[[int], str]] = [
    table, nested_table, unions, string, parameters, kernel_parameters, switch, members, depth,
    helper_name, kernel_name]

if __name__ == "__main__":
    print({shape.__name__: shape for shape in SHAPES}[sys.argv[1]](int(sys.argv[2])))
