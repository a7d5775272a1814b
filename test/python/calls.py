import gc
import pathlib
import pickle
import unittest

import clpipe
import numpy as np
import pyopencl as cl

SOURCE = "kernel void k(global int *p) { *p = N; } // é"
context = cl.create_some_context(interactive=False)


def value_of(program):
    queue, out = cl.CommandQueue(context), np.zeros(1, np.int32)
    buffer = cl.Buffer(context, cl.mem_flags.WRITE_ONLY, out.nbytes)
    program.k(queue, (1,), None, buffer)
    cl.enqueue_copy(queue, out, buffer)
    return out[0]


class Calls(unittest.TestCase):
    def test_text_bytes_and_paths(self):
        folder = pathlib.Path("-mes données")
        folder.mkdir()
        (folder / "n.h").write_text("#define N 5\n")
        (folder / "k.cl").write_text('#include "n.h"\r\n' + SOURCE, encoding="utf-16")
        bundle = clpipe.compile(folder / "k.cl", "--strict")
        (folder / "k.clb").write_bytes(bundle)
        for program in bundle, bytearray(bundle), folder / "k.clb", folder / "k.cl":
            self.assertEqual(value_of(clpipe.load(context, program)), 5)
        self.assertEqual(value_of(clpipe.load(context, SOURCE, "-DN=6")), 6)
        late = clpipe.compile(SOURCE, "--late=N:int")
        self.assertEqual(value_of(clpipe.load(context, late, "-DN=7")), 7)
        self.assertEqual(clpipe.compile(SOURCE, "-DN=1", "--emit=spirv")[:4], b"\3\2#\7")

    def test_strip_leaves_the_source_out(self):
        bundle = clpipe.compile(SOURCE, "-O2", "--strip", "-DN=4")
        self.assertNotIn(b"*p = N", bundle)
        self.assertEqual(value_of(clpipe.load(context, bundle)), 4)

    def test_the_program_is_an_ordinary_one(self):
        program = clpipe.load(context, SOURCE, "-DN=1")
        gc.collect()
        self.assertIs(type(program), cl.Program)
        self.assertEqual(program.reference_count, 1)
        self.assertEqual([kernel.function_name for kernel in program.all_kernels()], ["k"])

    def test_building_again_is_harmless(self):
        bundle = clpipe.compile(SOURCE, "--strict", "-DN=3", "--emit=spir,spirv")
        for given in SOURCE, SOURCE, bundle:
            program = clpipe.load(context, given, "-DN=3")
            self.assertIs(program.build(), program)
            self.assertEqual(value_of(program), 3)
            self.assertEqual(value_of(program.build(["-w"], context.devices)), 3)

    def test_building_with_options_loads_again(self):
        program = clpipe.load(context, clpipe.compile(SOURCE, "--strict", "--late=N:int=1"))
        program.build("-DN=2")
        self.assertEqual(value_of(program), 2)
        with self.assertRaisesRegex(clpipe.LoadError, "no such number"):
            program.build(["-D", "N=x"])
        self.assertEqual(value_of(program), 2)
        self.assertEqual(value_of(program.build()), 1)

    def test_errors_have_the_log(self):
        with self.assertRaisesRegex(clpipe.CompileError, "undeclared identifier 'N'") as caught:
            clpipe.compile(SOURCE)
        self.assertEqual(pickle.loads(pickle.dumps(caught.exception)).code, -11)
        with self.assertRaisesRegex(clpipe.CompileError, "unknown option '-O9'"):
            clpipe.compile(SOURCE, "-O9")
        with self.assertRaisesRegex(clpipe.CompileError, "cannot read none.cl"):
            clpipe.compile(pathlib.Path("none.cl"))
        with self.assertRaisesRegex(clpipe.LoadError, "undeclared identifier 'N'"):
            clpipe.load(context, SOURCE)
        with self.assertRaisesRegex(clpipe.LoadError, "it is empty"):
            clpipe.load(context, b"")
        with self.assertRaises(ValueError):
            clpipe.compile("\0" + SOURCE)
        with self.assertWarnsRegex(clpipe.CompileWarning, "take care"):
            clpipe.compile("#warning take care\n" + SOURCE, "-DN=1")


unittest.main()
