"""Finds libclpipe, and declares for ctypes the part of clpipe.h that this package uses."""

from __future__ import annotations

import ctypes
import functools
import os
import shutil
from ctypes import POINTER, c_char_p, c_int32, c_size_t, c_void_p
from pathlib import Path

NAME = "libclpipe.so.0"


class Output(ctypes.Structure):
    """clpipe_output."""

    _fields_ = [("data", c_void_p), ("size", c_size_t), ("log", c_char_p)]


class Options(ctypes.Structure):
    """clpipe_options."""

    _fields_ = [("struct_size", c_size_t), ("path", c_char_p), ("data", c_char_p),
                ("size", c_size_t), ("build_options", c_char_p),
                ("devices", c_void_p), ("device_count", c_size_t),
                ("spec_constants", c_void_p), ("spec_constant_count", c_size_t),
                ("log", c_void_p), ("log_user", c_void_p),
                ("cache_folder", c_char_p), ("cache", c_size_t)]


def _path() -> str:
    """The library to load.

    CLPIPE_LIBRARY comes first, then the library that is installed with this package, and then the
    one that is installed with the command. Failing those, the bare name lets the system search.
    """
    named = os.environ.get("CLPIPE_LIBRARY")
    if named:
        return named
    # Installed, this file is in PREFIX/lib/PYTHON/PACKAGES/clpipe, or after pip's --target in
    # PREFIX/clpipe. A release's wheel has the library in libexec.
    packages = Path(__file__).resolve().parents[1]
    folders = [packages / "libexec"]
    if packages.name in ("site-packages", "dist-packages"):
        prefix = packages.parent.parent.parent
        folders += [prefix / "libexec", prefix / "lib"]
    command = shutil.which("clpipe")
    if command:
        folders.append(Path(command).resolve().parent.parent / "lib")
    for folder in folders:
        if (folder / NAME).exists():
            return str(folder / NAME)
    return NAME


@functools.cache
def library() -> ctypes.CDLL:
    """Loads the library at its first use, and declares its functions."""
    try:
        lib = ctypes.CDLL(_path())
        for call in (lib.clpipe_compile, lib.clpipe_compile_file):
            call.argtypes = [c_char_p, POINTER(c_char_p), POINTER(POINTER(Output))]
    except (OSError, AttributeError) as error:
        raise ImportError(
            f"the clpipe module needs libclpipe 0.2 or later: {error}. Install a release's wheel "
            "or clpipe's Debian packages, or run scripts/quickstart in its source and put "
            f"build/bin on PATH, or set CLPIPE_LIBRARY to the path of {NAME}") from error
    lib.clpipe_output_free.argtypes = [POINTER(Output)]
    lib.clpipe_output_free.restype = None
    lib.clpipe_load.argtypes = [c_void_p, POINTER(Options), c_void_p, POINTER(c_int32)]
    lib.clpipe_load.restype = c_void_p
    lib.clpipe_last_error.restype = c_char_p
    return lib
