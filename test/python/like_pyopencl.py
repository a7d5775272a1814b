"""Holds `load` and `compile` to the values that PyOpenCL's own build gives."""

import os
import pathlib
import unittest
import warnings
from unittest import mock

import clpipe
import numpy as np
import pyopencl as cl

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)

# The kernel writes what the macros X and Y stand for, as text.
SPELLS = """
#define QUOTE(...) #__VA_ARGS__
#define TEXT(...) QUOTE(__VA_ARGS__)
constant char text[] = TEXT(X;Y);
kernel void k(global char *p) { for (int i = 0; i < sizeof text; i++) p[i] = text[i]; }
"""
USES_HEADERS = """
#include <pyopencl-complex.h>
#include <pyopencl-random123/philox.cl>
#include <pyopencl-bessel-j.cl>
kernel void k(global double *p) {
    cfloat_t product = cfloat_mul(cfloat_new(1, 2), cfloat_new(3, SEED));
    philox4x32_key_t key = {{SEED, 2}};
    philox4x32_ctr_t counter = {{1, 2, 3, 4}};
    p[0] = product.real, p[1] = product.imag;
    p[2] = philox4x32(counter, key).v[0];
    p[3] = bessel_j0(SEED);
}
"""


def run(program):
    out = np.zeros(8)
    buffer = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=out)
    program.k(queue, (1,), None, buffer)
    cl.enqueue_copy(queue, out, buffer)
    return out


def text_of(program):
    return run(program).tobytes().rstrip(b"\0").decode()


def built(source, options):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", cl.CompilerWarning)
        return cl.Program(context, source).build(options, cache_dir=False)


class LikePyOpenCL(unittest.TestCase):
    def test_options_mean_the_same(self):
        for options, text in [
            (("-D", "X=1", "-DY='a'"), "1;'a'"),
            (['-D X="1 + 2" -w -D Y="b"'], "1 + 2;b"),
            (['-DX="1', '-a"', "-DY=2"], "1 -a;2"),
            ("""-D X='1+2'  -DY='"a -b"'""", "1+2;a -b"),
        ]:
            with self.subTest(options):
                self.assertEqual(text_of(built(SPELLS, options)), text)
                self.assertEqual(text_of(clpipe.load(context, SPELLS, options)), text)

    def test_what_drivers_would_split_arrives_whole(self):
        for options, text in [
            ([b"-DX=a - 1 -2", "-D", r'Y=\"a  b\"'], 'a - 1 -2;"a  b"'),
            (r'''-DX="a -b" -DY="\"it's -w\""''', 'a -b;"it\'s -w"'),
            (["-DF(a, b)=a + b", "-DX=F(1, 2)", r'-DY=\"lost\"', "-DY=3"], "1 + 2;3"),
            (r"-DX=\'a\' -DY='unsigned int'", "'a';unsigned int"),
        ]:
            with self.subTest(options):
                self.assertEqual(text_of(clpipe.load(context, SPELLS, options)), text)

    def test_a_string_reaches_a_file_and_a_bundle(self):
        path = pathlib.Path("my kernel.cl")
        path.write_text(SPELLS, encoding="utf-16")
        bundle = clpipe.compile(SPELLS, "--strict", "--strip", '-DX="a b"')
        for program in path, bundle:
            self.assertEqual(text_of(clpipe.load(context, program, [r'-DX=\"a b\"'])), '"a b";Y')

    def test_a_folder_may_have_spaces_and_goes_first(self):
        folder = pathlib.Path("my - headers")
        folder.mkdir(exist_ok=True)
        source = "#include <pyopencl-complex.h>\n" + SPELLS
        for value, options in enumerate([["-I", folder], [f"-I{folder}"], f"-I '{folder}'"]):
            (folder / "pyopencl-complex.h").write_text(f"#define X {value}\n")
            self.assertEqual(text_of(clpipe.load(context, source, options)), f"{value};Y")
        bundle = clpipe.compile(source, f"-I{folder}", "--strict", "--strip")
        self.assertEqual(text_of(clpipe.load(context, bundle)), "2;Y")

    def test_the_environment_adds_options(self):
        self.assertEqual(text_of(clpipe.load(context, SPELLS, ["-DX=1"])), "1;Y")
        with mock.patch.dict(os.environ, PYOPENCL_BUILD_OPTIONS="-D Y=3"):
            self.assertEqual(text_of(built(SPELLS, ["-DX=1"])), "1;3")
            program = clpipe.load(context, SPELLS, ["-DX=1"])
            self.assertEqual(text_of(program), "1;3")
            self.assertEqual(text_of(program.build(["-DX=a b", "-DY=2"])), "a b;3")

    def test_pyopencls_headers_are_found(self):
        wanted = run(built(USES_HEADERS, ["-DSEED=4"]))
        self.assertEqual(list(wanted[:2]), [-5, 10])
        bundle = clpipe.compile(USES_HEADERS, "-DSEED=4", "--strict", "--strip", "-w")
        for program in USES_HEADERS, bundle:
            got = run(clpipe.load(context, program, ["-DSEED=4"]))
            np.testing.assert_allclose(got, wanted, rtol=1e-13)

    def test_bad_options_are_named(self):
        for options, message in [(["-w", "-I"], "-I has no value"), (['-DX="a'], "not closed")]:
            with self.assertRaisesRegex(clpipe.LoadError, message):
                clpipe.load(context, SPELLS, options)
        with self.assertRaises(ValueError):
            clpipe.load(context, SPELLS, ["-DX=a\0-DY=b"])
        with self.assertRaises(TypeError):
            clpipe.load(context, SPELLS, ["-D", 4])


unittest.main()
