"""Each command of Crosslane on one input, beside what a person would use in its place."""
import json
import os
import re
import shutil
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from timing import Command, compare

SOURCE_SUFFIXES = {".cu", ".cuh", ".h", ".hpp", ".c", ".cpp"}
# hipify-clang takes up to seconds a file, so it gets a sample of a tree.
CLANG_SAMPLE = 10


@dataclass
class Bench:
    crosslane: Path
    scratch: Path
    hipify_perl: Path | None
    hipify_clang: Path | None
    hip_cpu: Path | None

    def ours(self, folder: Path, *words: str | Path) -> Command:
        return Command([self.crosslane, *words], folder, (0, 1))

    def afresh(self, folder: Path, *words: str | Path) -> Command:
        """With an empty cache, and no earlier port to merge with."""
        def forget() -> None:
            for old in Path(os.environ["XDG_CACHE_HOME"]), self.port:
                shutil.rmtree(old, ignore_errors=True)
        return Command([self.crosslane, *words], folder, (0, 1), forget)

    @property
    def port(self) -> Path:
        return self.scratch / "port"

    def hipify(self, sources: Sequence[Path]) -> dict[str, Sequence[Command]]:
        peers: dict[str, Sequence[Command]] = {}
        if self.hipify_perl:
            peers["hipify-perl"] = [Command([self.hipify_perl, "-quiet-warnings", *sources], self.scratch)]
        if self.hipify_clang:
            cuda = [source for source in sources if source.suffix == ".cu"]
            sample = cuda[::max(1, len(cuda) // CLANG_SAMPLE)][:CLANG_SAMPLE]
            name = "hipify-clang" + (f" on {len(sample)} of {len(cuda)} .cu files" if sample != cuda else "")
            peers[name] = [Command([self.hipify_clang, source, "-o", "one.hip", "-I", source.parent], self.scratch, (0, 1))
                           for source in sample]
        return peers

    def time_tree(self, tree: Path) -> None:
        sources = sorted(path for path in tree.rglob("*") if path.suffix in SOURCE_SUFFIXES)
        print(f"{tree.name}: {len(sources):,} sources")
        compare("port", self.afresh(tree, "port", tree, "-o", self.port), self.hipify(sources))

    def time_file(self, source: Path) -> None:
        print(f"{source.name}: {len(source.read_bytes().splitlines()):,} lines")
        folder = source.parent
        compare("port", self.afresh(folder, "port", source, "-o", self.port), self.hipify([source]))
        for view in "ptx", "sass", "amdgcn", "host":
            listing = self.ours(folder, "asm", source, "--view", view)
            stock = json.loads(self.ours(folder, *listing.words[1:], "--json").output())["command"]
            compare(f"asm --view {view}", listing,
                    {"the stock command": [Command(["sh", "-c", stock], self.port if view == "amdgcn" else folder)]})
        compare("asm --view amdgcn --analyse", self.ours(folder, "asm", source, "--view", "amdgcn", "--analyse"))
        compare("asm --view sass --against sm_80", self.ours(folder, "asm", source, "--view", "sass", "--against", "sm_80"))
        # The stock command for SASS leaves it.
        ptx = folder / "out.ptx"
        compare("port, of its PTX", self.afresh(folder, "port", ptx, "-o", self.port),
                {"ptxas": [Command(["ptxas", "-arch=sm_90", ptx, "-o", "out.cubin"], folder)]})

    def on_hip_cpu(self, source: Path, arguments: Sequence[str]) -> list[Command]:
        """Ports, builds and runs; empty where those peers are not given."""
        if not self.hipify_perl or not self.hip_cpu:
            return []
        ported, program = self.scratch / "hip_cpu.cpp", self.scratch / "hip_cpu"
        return [Command([self.hipify_perl, "-quiet-warnings", "-hip-kernel-execution-syntax", source, f"-o={ported}"], self.scratch),
                Command(["g++", "-std=c++20", "-O3", "-march=native", "-DNDEBUG", "-w", "-I", self.hip_cpu / "include", "-I",
                         source.parent, ported, "-ltbb", "-pthread", "-o", program], self.scratch),
                Command([program, *arguments], source.parent)]

    def time_program(self, source: Path, arguments: Sequence[str]) -> None:
        print(" ".join([source.name, *arguments]))
        folder = source.parent
        if has_main(source):
            peer = self.on_hip_cpu(source, arguments)
            for device in "sim:sm_90", "sim:gfx942":
                run = ("run", source.name, "--on", device, "--", *arguments)
                compare(f"run --on {device}", self.afresh(folder, *run), {"hipify-perl, g++ and HIP-CPU": peer} if peer else {})
                compare("  again", self.ours(folder, *run), {"HIP-CPU": peer[-1:]} if peer else {})
            compare("  with --check", self.ours(folder, "run", source, "--on", "sim:gfx942", "--check", "--", *arguments))

        devices = ("--on", "sim:gfx942", "--against", "sim:sm_90")
        verify = self.afresh(folder, "verify", source, *devices, "--", *arguments)
        compare("verify", verify, {"only compiling both": self.stock_builds(source)})
        self.ours(folder, "port", source, "-o", self.port).output()
        port = self.port / f"{source.stem}.hip"
        edited = self.ours(folder, "verify", source, *devices, "--port", port, "--", *arguments)
        edited.before_each = lambda: port.write_bytes(port.read_bytes() + f"// {time.time()}\n".encode())
        compare("  after an edit of the port", edited)
        compare("profile", self.afresh(folder, "profile", source, "--on", "sim:gfx942", "--", *arguments))
        compare("step", self.afresh(folder, "step", source, "--side", "port", "--", *arguments))

    def stock_builds(self, source: Path) -> list[Command]:
        """What comparing by hand costs before anything runs."""
        folder = self.scratch / "stock"
        self.ours(source.parent, "port", source, "-o", folder).output()
        listing = json.loads(self.ours(source.parent, "asm", source, "--view", "amdgcn", "--json").output())
        clang = re.sub(r" --cuda-device-only| -gline-tables-only", "", listing["command"]).replace(" -S ", " -c ")
        return [Command(["nvcc", "-O3", "-arch=sm_90", "-c", source, "-o", "original.o"], folder), Command(["sh", "-c", clang], folder)]


def has_main(source: Path) -> bool:
    return re.search(rb"\bint\s+main\s*\(", source.read_bytes()) is not None


def tenfold_file(source: Path) -> Path:
    """The file, and nine copies of it in namespaces."""
    text = source.read_bytes()
    larger = source.with_stem(f"{source.stem}_x10")
    larger.write_bytes(text + b"".join(b"\nnamespace copy%d {\n%s\n}\n" % (number, text) for number in range(9)))
    return larger


def tenfold_tree(tree: Path, scratch: Path) -> Path:
    larger = scratch / f"{tree.name}_x10"
    for number in range(10):
        shutil.copytree(tree, larger / f"copy{number}")
    return larger
