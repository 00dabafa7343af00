"""Times commands, and prints each beside its peer."""
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

# A command that takes longer is not repeated.
LONG_SECONDS = 5
ROUNDS = 3


@dataclass
class Command:
    """Words that are run in a folder, with no shell."""
    words: Sequence[str | Path]
    folder: Path
    # Crosslane's 1 means that work is left for a person, which is an answer too.
    statuses: tuple[int, ...] = (0,)
    before_each: Callable[[], object] = field(default=lambda: None)

    def output(self) -> str:
        result = subprocess.run(self.words, cwd=self.folder, stdin=subprocess.DEVNULL, capture_output=True, text=True,
                                errors="replace")
        if result.returncode not in self.statuses:
            raise Failed(next((line for line in result.stderr.splitlines() if "error" in line), result.stderr.strip()))
        return result.stdout


class Failed(Exception):
    pass


def seconds(commands: Sequence[Command]) -> float:
    """The median time that the commands take in a row."""
    times: list[float] = []
    while len(times) < ROUNDS and max(times, default=0) < LONG_SECONDS:
        for command in commands:
            command.before_each()
        start = time.perf_counter()
        for command in commands:
            command.output()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def compare(feature: str, ours: Command, peers: dict[str, Sequence[Command]] | None = None) -> None:
    try:
        own = seconds([ours])
    except Failed as failure:
        print(f"  {feature:34} fails: {failure!s:.100}", flush=True)
        return
    line = f"  {feature:34} {own:7.3f} s"
    for name, commands in (peers or {}).items():
        try:
            theirs = seconds(commands)
            line += f"   {name} {theirs:.3f} s, {theirs / own:.1f}x"
        except Failed as failure:
            line += f"   {name} fails: {failure!s:.100}"
    print(line, flush=True)
