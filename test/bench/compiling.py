"""The compiler's time and memory, beside the stock tools."""

import shutil
from pathlib import Path
from typing import Sequence

import corpora
from measure import heading, medians, must, peak_mib, row, span, wall
from runtimes import CLPIPE, ROOT
from suite import Word

KERNELS = sorted((ROOT / "kernels").glob("*.cl"))
SAXPY = ROOT / "kernels/saxpy.cl"


def chain(source: Path, options: Sequence[str] = ()) -> list[list[Word]]:
    return [
        ["clang-15", "-c", "-target", "spir64", "-cl-std=CL1.2", "-O2", "-Xclang",
         "-disable-llvm-passes", "-emit-llvm", *options, source, "-o", "chain.bc"],
        ["opt-15", "-O2", "chain.bc", "-o", "chain.opt.bc"],
        ["llvm-spirv-15", "chain.opt.bc", "-o", "chain.spv"],
        ["spirv-val", "chain.spv"],
    ]


def ours(source: Path, options: Sequence[str] = ()) -> list[Word]:
    return [CLPIPE, "--strict", "-O2", *options, source, "-o", "ours.spv"]


def against_chain(title: str, rounds: int, sources: list[Path], options: list[str]) -> None:
    """The chain gets its full time even where its translator or validator gives up."""
    batch: list[Word] = [CLPIPE, "--strict", "-O2", "-j1", "--out-dir=out", *options, *sources]
    steps = [step for source in sources for step in chain(source, options)]
    theirs, mine = medians(rounds, lambda: wall(*steps, may_fail=True), lambda: wall(batch))
    row(title, "stock chain", span(theirs), span(mine), f"{theirs / mine:.1f}x")


def small() -> None:
    heading("Small kernels", "work", "against", "theirs", "clpipe", "ratio")
    against_chain("saxpy.cl", 31, [SAXPY], [])
    clangs = [chain(SAXPY)[0]]
    if shutil.which("clang-22"):
        clangs.append(["clang-22", "-c", "-target", "spirv64", "-O2", SAXPY, "-o", "22.spv"])
        theirs, mine = medians(31, lambda: wall(clangs[1]), lambda: wall(ours(SAXPY)))
        row("saxpy.cl", "clang 22 alone", span(theirs), span(mine), f"{theirs / mine:.1f}x")
    else:
        print("SKIP: clang-22 is not installed")
    copies = [Path(shutil.copy(kernel, f"{i}-{kernel.name}"))
              for kernel in KERNELS for i in range(4)]
    against_chain("kernels/ four times over, one core", 5, copies, [])
    for clang in clangs:
        theirs, mine = peak_mib(clang), peak_mib(ours(SAXPY))
        row("saxpy.cl, peak memory", str(clang[0]), f"{theirs:.0f} MiB", f"{mine:.0f} MiB",
            f"{theirs / mine:.1f}x")


def large() -> None:
    heading("Large programs", "work", "against", "theirs", "clpipe", "ratio")
    for title, rounds, programs in [("darktable, 36 programs", 3, corpora.darktable()),
                                    ("hashcat, 6 programs", 1, corpora.hashcat()[::20])]:
        against_chain(title + ", one core", rounds, [p.path for p in programs], programs[0].options)


def variants() -> None:
    heading("A bundle of 8 variants", "work", "one core", "two cores", "ratio")
    command: list[Word] = [CLPIPE, "--strict", "-w", ROOT / "kernels/blowfish.cl", "-o", "8.clb",
                           *(f"--variant=-DROUNDS={200 + i}" for i in range(8))]
    one, two = medians(7, lambda: wall([*command, "-j1"]), lambda: wall([*command, "-j2"]))
    row("blowfish.cl", span(one), span(two), f"{one / two:.2f}x")


def matrix() -> None:
    """The parts are what Make would run: a command for each variant, on one core as the whole."""
    heading("320 variants of one program", "work", "parts", "one command", "ratio", "merging")
    axes = {"TILE": [4, 8, 16, 32], "SEED": list(range(80))}
    source = Path("matrix.cl")
    source.write_text((ROOT / "kernels/matmul.cl").read_text()
                      + "kernel void seed(global int *p) { *p = SEED; }\n")
    common: list[Word] = [CLPIPE, "--strict", "--strip", "-j1", source]
    whole = [*common, *(f"--vary={name}={','.join(map(str, values))}"
                        for name, values in axes.items()), "-o", "whole.clb"]
    names = {f"{tile}-{seed}.clb": f"--variant=-DTILE={tile} -DSEED={seed}"
             for tile in axes["TILE"] for seed in axes["SEED"]}
    parts = [[*common, option, "-o", name] for name, option in names.items()]
    apart, together, merging = medians(3, lambda: wall(*parts), lambda: wall(whole),
                                       lambda: wall([CLPIPE, *names, "-o", "merged.clb"]))
    row("matmul.cl", span(apart), span(together), f"{together / apart:.2f}x", span(merging))


def copies_of_matmul(count: int) -> Path:
    text = (ROOT / "kernels/matmul.cl").read_text()
    source = Path(f"many{count}.cl")
    source.write_text("".join(text.replace("void matmul", f"void k{i}") for i in range(count)))
    return source


def many_kernels(count: int, *options: str) -> list[Word]:
    return ours(copies_of_matmul(count), options)


def many_inputs(count: int) -> list[Word]:
    sources = [Path(f"part{i}.cl") for i in range(count)]
    for i, source in enumerate(sources):
        source.write_text(f"kernel void k{i}(global int *p) {{ p[get_global_id(0)] += {i}; }}\n")
    wall([CLPIPE, "--strict", "-c", "--emit=spir", "--out-dir=parts", *sources])
    return [CLPIPE, "--strict", "-O2", *(f"parts/{source.stem}.bc" for source in sources),
            "-o", "ours.spv"]


def growth() -> None:
    heading("Growth at ten times the size", "work", "time", "ratio", "peak memory", "ratio")
    blowfish = ROOT / "kernels/blowfish.cl"
    for title, less, more in [
        ("blowfish.cl, 200 and 2,000 rounds", ours(blowfish, ["-w", "-DROUNDS=200"]),
         ours(blowfish, ["-w", "-DROUNDS=2000"])),
        ("100 and 1,000 copies of matmul", many_kernels(100), many_kernels(1000)),
        ("the same, as SPIR-V 1.4", many_kernels(100, "--spirv-version=1.4"),
         many_kernels(1000, "--spirv-version=1.4")),
        ("200 and 2,000 linked inputs", many_inputs(200), many_inputs(2000)),
    ]:
        short, long = medians(3, lambda: wall(less), lambda: wall(more))
        low, high = peak_mib(less), peak_mib(more)
        row(title, f"{span(short)}, {span(long)}", f"{long / short:.1f}x",
            f"{low:.0f} MiB, {high:.0f} MiB", f"{high / low:.1f}x")


def release() -> None:
    """The archive that scripts/release left, against each build from source that is there."""
    archive = next((ROOT / "build").glob("clpipe-*.tar.xz"), None)
    if not archive:
        print("SKIP: build/ has no archive; scripts/release makes it")
        return
    must("tar", "-xf", archive, "--strip-components=1")
    heading("saxpy.cl with the release", "form", "against", "from source", "release", "ratio")
    for build in [CLPIPE, ROOT / "build/llvm22/bin/clpipe"]:
        if not build.exists():
            print(f"SKIP: {build} is not built")
            continue
        llvm = must(build, "--version").split("Clang ")[1].split(".")[0]
        for form in ["spirv", "spir", "opencl-c", "ptx", "hsaco"]:
            words: list[Word] = ["--strict", "-O2", f"--emit={form}", SAXPY, "-o", "out"]
            if form == "hsaco":
                words.append("--arch=gfx1030")
            source, unpacked = medians(41, lambda: wall([build, *words]),
                                       lambda: wall(["bin/clpipe", *words]))
            row(form, f"LLVM {llvm}", span(source), span(unpacked), f"{unpacked / source:.2f}x")
