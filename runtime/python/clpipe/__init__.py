"""Compiles OpenCL kernels ahead of time, and loads them into PyOpenCL with a cache.

This is a thin layer over libclpipe, the C library. Wherever a function takes a program, a str is
source text, and a file must be given as a path object, such as pathlib.Path("k.cl").
"""

from __future__ import annotations

import ctypes
import os
import warnings
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from ._library import Options, Output, library

if TYPE_CHECKING:
    import pyopencl

__all__ = ["CompileError", "CompileWarning", "Error", "LoadError", "compile", "load"]


class Error(Exception):
    """`log` is the compiler's or the driver's, and `code` is OpenCL's number for the error."""

    def __init__(self, log: str, code: int) -> None:
        super().__init__(log, code)
        self.log = log
        self.code = code

    def __str__(self) -> str:
        return self.log.rstrip()


class CompileError(Error):
    """The source or the flags are at fault, or there is no compiler."""


class LoadError(Error):
    """Nothing in the program suits the devices and the options, or the driver refused it."""


class CompileWarning(UserWarning):
    """What the compiler said of a compile that succeeded."""


def _c_string(text: str | os.PathLike[str]) -> bytes:
    """Encodes text or a path for the library. A NUL would cut it short, and so is an error."""
    if isinstance(text, str):
        data = text.encode(errors="surrogateescape")
    else:
        data = os.fsencode(text)
    if b"\0" in data:
        raise ValueError("embedded null byte")
    return data


def compile(source: str | os.PathLike[str], *flags: str) -> bytes:
    """Compiles source text or a file, and gives a bundle, unless `flags` ask for another form.

    Each flag is one argument of the clpipe command, such as "-O3" or "--emit=ptx".
    """
    lib = library()
    if isinstance(source, bytes):
        raise TypeError("the source must be a str of text or a path object, not bytes")
    call = lib.clpipe_compile if isinstance(source, str) else lib.clpipe_compile_file
    array_with_null = ctypes.c_char_p * (len(flags) + 1)  # ctypes leaves the last item NULL
    words = array_with_null(*map(_c_string, flags))
    output = ctypes.POINTER(Output)()
    code = call(_c_string(source), words, ctypes.byref(output))
    try:
        log = output.contents.log.decode(errors="replace")
        if code:
            raise CompileError(log, code)
        if log:
            warnings.warn(log.rstrip(), CompileWarning, stacklevel=2)
        return ctypes.string_at(output.contents.data, output.contents.size)
    finally:
        lib.clpipe_output_free(output)


def _load(context: pyopencl.Context, program: bytes | os.PathLike[str],
          options: str) -> pyopencl.Program:
    """Makes one call of clpipe_load, and hands its program over to PyOpenCL."""
    import pyopencl  # only here, so that compile works without it

    lib = library()
    request = Options(struct_size=ctypes.sizeof(Options), build_options=_c_string(options))
    if isinstance(program, os.PathLike):
        request.path = _c_string(program)
    else:
        request.data = program
        request.size = len(program)
    code = ctypes.c_int32()
    handle = lib.clpipe_load(context.int_ptr, ctypes.byref(request), None, ctypes.byref(code))
    if not handle:
        raise LoadError(lib.clpipe_last_error().decode(errors="replace"), code.value)
    return pyopencl.Program.from_int_ptr(handle, retain=False)


def _joined(options: str | bytes | Sequence[str | bytes] | None) -> str:
    """Options as one text, from any of the forms in which PyOpenCL takes them."""
    if not options:
        return ""
    if isinstance(options, (str, bytes)):
        return os.fsdecode(options)
    return " ".join(map(os.fsdecode, options))


class _Rebuild:
    """Takes the place of a loaded program's `build` method, which PyOpenCL code often calls.

    The driver may have only a binary. Building that again would lose the options of the load and
    ignore a new -D, and PoCL 3.1 may abort. So a call with new options loads the program again,
    and any other call does nothing.
    """

    def __init__(self, program: pyopencl.Program,
                 load_with: Callable[[str], pyopencl.Program]) -> None:
        self.program = program
        self.load_with = load_with
        self.added = ""  # the options of the last call, which the program now has

    def __call__(self, options: str | bytes | Sequence[str | bytes] | None = None,
                 devices: object = None, cache_dir: object = None) -> pyopencl.Program:
        added = _joined(options)
        if added != self.added:
            # Callers keep their Program object, so that takes over the state of the new one.
            reloaded = self.load_with(added)
            vars(self.program).update(vars(reloaded))
            self.added = added
        return self.program


def load(context: pyopencl.Context, program: bytes | str | os.PathLike[str],
         options: str = "") -> pyopencl.Program:
    """Gives a program that is built for all of the context's devices, from the cache if it can.

    `program` is what `compile` gave, or source, or a file of any form. `options` are OpenCL's.
    The result needs no `build()`. Calling `build(more)` loads the program again, with
    the options `more` after `options`.
    """
    given: bytes | os.PathLike[str]
    if isinstance(program, os.PathLike):
        given = program
    elif isinstance(program, str):
        given = _c_string(program)
    else:
        given = bytes(memoryview(program))
    loaded = _load(context, given, options)
    loaded.build = _Rebuild(loaded, lambda added: _load(context, given, f"{options} {added}"))
    return loaded
