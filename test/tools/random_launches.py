"""random_launches.py [COUNT [FIRST_SEED]]

Tunes random kernels on one launch each, and then gives them random launches, of which most break
some assumption. The results under the layer must be those of a plain run.
"""

import random
import re
import sys
import tempfile
from pathlib import Path
from typing import Iterator

from runtimes import CLPIPE, HOSTS, INTEL, installed
from suite import FULL, Word, check_all, finish, run

KERNELS, LAUNCHES, STRIDE = 3, 30, 128
# A work-item keeps to 64 words from its own multiple of STRIDE, and no buffer starts more than 64
# words into another. So arguments overlap in many ways, and work-items never race.
MEMORY = """buffer a 16384\nbuffer b 16384\nbuffer c 16384\nbuffer whole 16512
sub s0 whole 0 16384\nsub s1 whole 32 16384\nsub s2 whole 64 16384
host h0 0 16384\nhost h1 32 16384\nhost h2 32768 16384
"""
NAMES = ["a", "b", "c", "whole", "s0", "s1", "s2", "h0", "h1", "h2"]
LEAVES = ["n", "m", "x", "(uint)get_global_id(0)", "(uint)get_global_size(0)",
          "(uint)get_global_offset(0)", "(uint)get_local_size(0)", "(uint)get_num_groups(0)"]


def place(rng: random.Random, buffers: str) -> str:
    return f"{rng.choice(buffers)}[at + {rng.choice(['0', '1', '32', 'n % 2', 'm % 2 * 32'])}]"


def value(rng: random.Random, depth: int = 2) -> str:
    if not depth:
        return place(rng, "pqr") if rng.random() < 0.6 else rng.choice(LEAVES)
    return f"({value(rng, depth - 1)} {rng.choice('+-*^|')} {value(rng, depth - 1)})"


def statement(rng: random.Random, written: str) -> str:
    store = f"{place(rng, written)} {rng.choice(['=', '+=', '^='])} {value(rng)};"
    return rng.choice([store, f"x += {value(rng)};", f"for (uint i = 0; i < n; i++) {store}",
                       f"if ({value(rng, 1)} & 4) {store}",
                       f"vstore2((uint2)(x, {value(rng)}), 0, &{rng.choice(written)}[at]);",
                       f"atomic_add(&{place(rng, written)}, x);" if rng.random() < 0.2 else store])


def kernel(rng: random.Random, name: str) -> str:
    """A fact removes its first loop, so that tuning keeps the copy."""
    written = rng.choice(["p", "pq", "qr", "pqr"])
    body = "\n    ".join(statement(rng, written) for _ in range(rng.randint(3, 9)))
    return f"""kernel void {name}(global uint *p, global uint *q, global uint *r, uint n, uint m,
                   uint one) {{
    size_t at = get_global_id(0) * {STRIDE};
    uint x = p[at];
    for (int i = 0; i < 5000; i++) x /= one;
    {body}
    {written[0]}[at + 2] = x;
}}
"""


def launch(rng: random.Random, name: str, change: float) -> str:
    def pick(usual: str, *others: str) -> str:
        return rng.choice(others) if rng.random() < change else usual
    buffers = " ".join(pick(usual, *NAMES) for usual in "abc") if rng.random() > 3 * change else (
        " ".join(rng.choices(NAMES, k=3)))
    return (f"{name} {pick('64', '32', '96')}/{pick('8', '4', '16')}+{pick('0', '1', '16')} "
            f"{buffers} {pick('3', '0', '4')} {pick('6', '7')} {pick('1', '2')}\n")


def check(seed: int) -> Iterator[tuple[str, str]]:
    rng, env = random.Random(seed), INTEL.env()
    names = [f"k{i}" for i in range(KERNELS)]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "k.cl").write_text("".join(kernel(rng, name) for name in names))
        (folder / "usual").write_text(MEMORY + "".join(launch(rng, name, 0) for name in names))
        (folder / "other").write_text(MEMORY + "".join(
            launch(rng, rng.choice(names), 0.1) for _ in range(KERNELS * LAUNCHES)))
        app: list[Word] = [HOSTS / "launches", "k.cl"]
        run(CLPIPE, "exec", "--record=rec", "--", *app, "usual", env=env, cwd=folder)
        tuning = [run(CLPIPE, "tune", "rec", name, "--budget=0", env=env, cwd=folder)
                  for name in names]
        plain = run(*app, "other", env=env, cwd=folder)
        tuned = run(CLPIPE, "exec", "--strict", "--bundles=tuned", "--", *app, "other", env=env,
                    cwd=folder)
    is_used = re.search(f"kernels {KERNELS}, guarded launches [1-9].*misses [1-9]", tuned.stderr)
    if plain.returncode or plain.stdout != tuned.stdout:
        yield "failed", f"seed {seed}: the results differ\n{plain.stderr}{tuned.stderr}"
    elif not is_used:
        said = "".join(each.stdout + each.stderr for each in tuning)
        yield "failed", f"seed {seed}: some copy was not used\n{tuned.stderr}{said}"
    else:
        yield "passed", ""


def main() -> None:
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 100 if FULL else 2
    first = int(sys.argv[2]) if len(sys.argv) > 2 else 0
    if installed([INTEL]):
        check_all("random launches of tuned kernels", check, range(first, first + count))
    finish()


if __name__ == "__main__":
    main()
