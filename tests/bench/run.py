#!/usr/bin/env -S python3 -B
"""Times every feature, through the commands and the window, as given and at ten times the size, beside its peer."""
import argparse
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from features import Bench, tenfold_file, tenfold_tree
from timing import Command

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
PROGRAMS = ROOT / "build/bin"
PARTS = ["trees", "files", "programs", "window", "simulator", "capture", "lift"]


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"some of {', '.join(PARTS)}; all by default")
    parser.add_argument("--tree", action="append", type=Path, default=[], help="a folder of CUDA; the lessons by default")
    parser.add_argument("--file", action="append", type=shlex.split, default=[], metavar="'FILE [ARGUMENTS]'",
                        help="a CUDA file that needs no other folder, and what its main is given; an example by default")
    parser.add_argument("--hipify-perl", type=Path, metavar="PROGRAM")
    parser.add_argument("--hipify-clang", type=Path, metavar="PROGRAM")
    parser.add_argument("--hip-cpu", type=Path, metavar="CHECKOUT")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}")
    return options


def put_compilers_on_path(scratch: Path) -> None:
    """The stock commands name them plainly."""
    tools = json.loads(Command([PROGRAMS / "crosslane", "doctor", "--json"], scratch, (0, 1)).output())["tools"]
    folders = [str(Path(tool["detail"].split(", ")[1]).parent) for tool in tools
               if tool["found"] and tool["name"] in ("nvcc", "nvdisasm", "clang")]
    os.environ["PATH"] = os.pathsep.join([*folders, os.environ["PATH"]])


def private_copy(folder: Path, scratch: Path) -> Path:
    """Compilers and programs write beside their sources."""
    copy = Path(tempfile.mkdtemp(dir=scratch)) / folder.name
    shutil.copytree(folder, copy)
    return copy


def time_all(options: argparse.Namespace, scratch: Path) -> bool:
    """Whether every benchmark that is a program of its own ended well."""
    os.environ["XDG_CACHE_HOME"] = str(scratch / "cache")
    put_compilers_on_path(scratch)
    peers = [path and path.absolute() for path in (options.hipify_perl, options.hipify_clang, options.hip_cpu)]
    bench = Bench(PROGRAMS / "crosslane", scratch, *peers)
    trees = [private_copy(tree.resolve(), scratch) for tree in options.tree or [ROOT / "resources/lessons"]]
    given = [(Path(name).resolve(), arguments) for name, *arguments in options.file or [[ROOT / "resources/examples/dot_product.cu"]]]
    copies = {source: private_copy(source.parent, scratch) / source.name for source in dict(given)}
    statuses = []

    def delegate(*words: str | Path) -> None:
        sys.stdout.flush()
        statuses.append(subprocess.run(words).returncode)

    for part in options.parts or PARTS:
        print(f"\n== {part}")
        if part == "trees":
            for tree in trees:
                bench.time_tree(tree)
                bench.time_tree(tenfold_tree(tree, scratch))
        elif part == "files":
            for source in copies.values():
                bench.time_file(source)
                bench.time_file(tenfold_file(source))
        elif part == "programs":
            for source, arguments in given:
                bench.time_program(copies[source], arguments)
        elif part == "window":
            if bench.hipify_clang:
                os.environ["HIPIFY"] = shlex.join([str(bench.hipify_clang), "-o", "hipified"])
            for source in copies.values():
                delegate(PROGRAMS / "bench_window", "typing", source, tenfold_file(source))
            for source, arguments in given:
                delegate(PROGRAMS / "bench_window", "running", copies[source], *arguments)
            delegate(PROGRAMS / "bench_window", "project", *trees)
            delegate(PROGRAMS / "bench_window", "typing")
            delegate(PROGRAMS / "bench_window", "limits")
        elif part == "simulator":
            delegate(HERE / "simulator/run.sh", *(["--hip-cpu", str(bench.hip_cpu)] if bench.hip_cpu else []))
        elif part == "capture":
            delegate(HERE / "capture/run.sh")
        else:
            delegate(HERE / "lift/run.py", "speed")
    return not any(statuses)


def main() -> None:
    options = parse_options()
    with tempfile.TemporaryDirectory(prefix="crosslane-bench-") as scratch:
        sys.exit(0 if time_all(options, Path(scratch)) else 1)


main()
