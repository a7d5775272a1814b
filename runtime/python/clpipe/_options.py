"""Reads build options in the forms that PyOpenCL takes, and spells them for the library.

PyOpenCL joins a list with spaces, and the driver splits that again. So an item may hold several
options, as "-D A=1 -D B=2" does, and double quotes keep a value together, but a driver refuses
"-DSUM=a + b". Here the first two mean the same, and the third arrives whole: within an item, the
value of a -D or an -I runs on over spaces, until a word that looks like an option.

Between reading and spelling, each option is one string with no quoting, such as "-Imy headers".
"""

from __future__ import annotations

import importlib.util
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Union

Item = Union[str, bytes, "os.PathLike[str]"]
BuildOptions = Union[str, bytes, Sequence[Item], None]

# This stands between two items, since no item may have it.
_BORDER = "\0"
_IN_QUOTES = r'"(?:\\"|[^"])*"'
# What a shell would act on in a string: double quotes, single quotes, an escape, and spaces.
_SHELL_SYNTAX = re.compile(_IN_QUOTES + r"|'([^']*)'|\\.|(\s+)", re.ASCII)
# The space before a word, and then the word, or else a quote that is not closed.
_WORD = re.compile(r'([\s\0]*)(?:((?:\\[" ]|' + _IN_QUOTES + r'|[^\s\0"])+)|")', re.ASCII)
_QUOTING = re.compile(r'\\([" ])|"')
_OPTION = re.compile(r"--?[A-Za-z]")
_MACRO = re.compile(r"-[DU](\w*)")
_NEED_VALUES = ("-D", "-U", "-I")


class BadOptions(Exception):
    """The options cannot be read."""


def _read_as_shell(found: re.Match[str]) -> str:
    """PyOpenCL splits a string as a shell does. Double quotes are left for _words."""
    in_single_quotes, spaces = found.groups()
    if spaces:
        return _BORDER
    if in_single_quotes is not None:
        return str(in_single_quotes)
    return "'" if found[0] == r"\'" else found[0]


def _decoded(item: Item) -> str:
    text = os.fsdecode(item)
    if _BORDER in text:
        raise ValueError("embedded null byte")
    return text


def _words(options: BuildOptions) -> Iterator[tuple[str, str]]:
    """Gives each word as it was written, after the space or the border that comes before it."""
    if isinstance(options, (str, bytes)):
        text = _SHELL_SYNTAX.sub(_read_as_shell, _decoded(options))
    else:
        text = _BORDER.join(map(_decoded, options or []))
    for gap, word in _WORD.findall(text):
        if not word:
            raise BadOptions("a quote in the options is not closed")
        yield gap, word.replace(_BORDER, " ")  # a pair of quotes may span several items


def read(given: BuildOptions) -> list[str]:
    options: list[str] = []
    for gap, word in _words(given):
        last = options[-1] if options else ""
        plain = _QUOTING.sub(r"\1", word)
        if last in _NEED_VALUES:
            options[-1] += plain
        elif last.startswith(("-D", "-I")) and _BORDER not in gap and not _OPTION.match(word):
            options[-1] += gap + plain
        else:
            options.append(plain)
    if options and options[-1] in _NEED_VALUES:
        raise BadOptions(f"the option {options[-1]} has no value")
    return options


def spell(option: str) -> str:
    """Drivers agree on quotes only around a whole value, as in -DNAME="a b" and -I "a b"."""
    text = option.replace('"', r'\"')
    if not re.search(r"\s", text, re.ASCII):
        return text
    plain_macro = re.match(r"-D\w+=", text)
    if plain_macro:
        return f'{plain_macro[0]}"{text[plain_macro.end():]}"'
    if text.startswith(_NEED_VALUES):
        return f'{text[:2]} "{text[2:]}"'
    return f'"{text}"'


def take_string_macros(options: list[str]) -> tuple[list[str], str]:
    """Gives the options less each macro with a double quote, and directives that define those.

    PoCL has no way to take such a macro as an option. The last option on a macro is in force.
    """
    rest = []
    directives: dict[str, str] = {}
    for option in options:
        macro = _MACRO.match(option)
        if macro and '"' in option:
            head, _, value = re.split("[\r\n]", option[2:])[0].partition("=")
            directives[macro[1]] = f"#undef {macro[1]}\n#define {head} {value}\n\n"
            continue
        if macro:
            directives.pop(macro[1], None)
        rest.append(option)
    return rest, "".join(directives.values())


def pyopencl_headers() -> list[str]:
    """The -I for pyopencl-complex.h and its kin, if PyOpenCL is installed. This imports nothing."""
    try:
        package = importlib.util.find_spec("pyopencl")
    except ValueError:  # something that is no real package has taken its place in sys.modules
        return []
    if not package or not package.origin:
        return []
    return [f"-I{Path(package.origin).with_name('cl')}"]
