"""Compiles OpenCL kernels ahead of time, and loads them into PyOpenCL with a cache.

This is a thin layer over libclpipe, the C library. Wherever a function takes a program, a str is
source text, and a file must be given as a path object, such as pathlib.Path("k.cl").
"""

from __future__ import annotations

import ctypes
import os
import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING

from . import _options
from ._library import Options, Output, library
from ._options import BuildOptions

if TYPE_CHECKING:
    import pyopencl

__all__ = ["CompileError", "CompileWarning", "Error", "LoadError", "compile", "load"]

_INVALID_BUILD_OPTIONS = -43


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

    Each flag is one argument of the clpipe command, such as "-O3" or "--emit=ptx". Where PyOpenCL
    is installed, the source may include its headers.
    """
    lib = library()
    if isinstance(source, bytes):
        raise TypeError("the source must be a str of text or a path object, not bytes")
    call = lib.clpipe_compile if isinstance(source, str) else lib.clpipe_compile_file
    flags = (*flags, *_options.pyopencl_headers())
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


def _read(options: BuildOptions) -> list[str]:
    try:
        return _options.read(options)
    except _options.BadOptions as error:
        raise LoadError(str(error), _INVALID_BUILD_OPTIONS) from None


def _added(platform: str | None) -> list[str]:
    """What PyOpenCL puts after a caller's options, with those for the platform of that name."""
    import pyopencl

    # This private table has a macro for Oclgrind, and what enable_debugging has added.
    of_platform = getattr(pyopencl, "_PLAT_BUILD_OPTIONS", {}).get(platform)
    of_environment = os.environ.get("PYOPENCL_BUILD_OPTIONS", "").split()
    return _options.pyopencl_headers() + _read(of_platform) + _read(of_environment)


def _load(context: pyopencl.Context, program: bytes | os.PathLike[str],
          options: list[str]) -> pyopencl.Program:
    """Makes one call of clpipe_load, and hands its program over to PyOpenCL."""
    import pyopencl  # only here, so that compile works without it

    lib = library()
    text = " ".join(map(_options.spell, options))
    request = Options(struct_size=ctypes.sizeof(Options), build_options=_c_string(text))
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


def _load_source(context: pyopencl.Context, source: str | os.PathLike[str],
                 options: list[str]) -> pyopencl.Program:
    """The library gives the driver source and its options unchanged, so strings go in the text."""
    options, directives = _options.take_string_macros(options)
    if not directives and not isinstance(source, str):
        return _load(context, source, options)
    text = source if isinstance(source, str) else f'#include "{os.path.abspath(source)}"\n'
    if directives:
        text = f"{directives}#line 1\n{text}"
    return _load(context, _c_string(text), options)


def _names_source(path: os.PathLike[str]) -> bool:
    return os.fsdecode(path).endswith(".cl")


def _load_with(context: pyopencl.Context, program: bytes | str | os.PathLike[str],
               given: list[str]) -> pyopencl.Program:
    """Loads with the options `given`, and then those that PyOpenCL would add."""
    if isinstance(program, str) or (not isinstance(program, bytes) and _names_source(program)):
        platform = context.devices[0].platform.name
        return _load_source(context, program, given + _added(platform))
    # A bundle does not get the platform's options, since a macro would rule out its variants.
    return _load(context, program, given + _added(None))


class _Rebuild:
    """Takes the place of a loaded program's `build` method, which PyOpenCL code often calls.

    The driver may have only a binary. Building that again would lose the options of the load and
    ignore a new -D, and PoCL 3.1 may abort. So a call with new options loads the program again,
    and any other call does nothing.
    """

    def __init__(self, program: pyopencl.Program,
                 load_with: Callable[[list[str]], pyopencl.Program]) -> None:
        self.program = program
        self.load_with = load_with
        self.added: list[str] = []  # the options of the last call, which the program now has

    def __call__(self, options: BuildOptions = None,
                 devices: object = None, cache_dir: object = None) -> pyopencl.Program:
        added = _read(options)
        if added != self.added:
            # Callers keep their Program object, so that takes over the state of the new one.
            reloaded = self.load_with(added)
            vars(self.program).update(vars(reloaded))
            self.added = added
        return self.program


def load(context: pyopencl.Context, program: bytes | str | os.PathLike[str],
         options: BuildOptions = None) -> pyopencl.Program:
    """Gives a program that is built for all of the context's devices, from the cache if it can.

    `program` is what `compile` gave, or source, or a file of any form. `options` are OpenCL's,
    in a list or a string as for PyOpenCL's `build`, and what that adds to them is added here too.
    The result needs no `build()`. Calling `build(more)` loads the program again, with
    the options `more` after `options`.
    """
    given = program if isinstance(program, (str, os.PathLike)) else bytes(memoryview(program))
    own = _read(options)
    loaded = _load_with(context, given, own)
    loaded.build = _Rebuild(loaded, lambda added: _load_with(context, given, own + added))
    return loaded
