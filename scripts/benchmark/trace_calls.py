"""Prints the code that plain calls run, as a linker script names it.

scripts/hot-functions starts this, with the programs and lld's maps of them in HOME.
"""

import bisect
import dataclasses
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import clients
import endpoint
from measure import HOME, Command

CONFIG = '[execution]\nadapter = "{0}"\n[adapters.{0}]\nmodel = "m"\n'


def trace(command: Command) -> None:
    options = "tool=callgrind trace-children=yes dump-instr=yes compress-pos=no"
    valgrind = ["valgrind", *(f"--{option}" for option in options.split())]
    valgrind.append(f"--callgrind-out-file={HOME}/trace.%p")
    dataclasses.replace(command, argv=[*valgrind, *command.argv]).seconds()


def sections_run(trace: str) -> Iterator[tuple[str, str]]:
    """Each one's object file and name."""
    program = Path(trace.partition("\ncmd:")[2].split()[0]).name
    addresses = sorted({int(found, 16) for found in re.findall(r"^0x(\w+) ", trace, re.MULTILINE)})
    line = r"^ *(\w+) +\w+ +(\w+) +\d+ +(\S.*):\((\.text[^)]*)\)$"
    linked = re.findall(line, (HOME / f"{program}.map").read_text(), re.MULTILINE)
    for start, size, file, section in linked:
        first = int(start, 16)
        end = first + int(size, 16)
        if bisect.bisect_left(addresses, first) < bisect.bisect_left(addresses, end):
            yield file, section


def file_pattern(file: str) -> str | None:
    if crate := re.search(r"\.(\w+)\.[0-9a-f]+-cgu\.", file):
        return f"*.{crate[1]}.*-cgu.*"
    member = re.search(r"/libc\.a\((.+)\)$", file)
    return member and f"*libc.a:{member[1]}"


def section_pattern(section: str) -> str:
    """Without the hashes, which differ from one build to the next."""
    if "._R" in section:
        return re.sub(r"(?:(?:Cs|B)[0-9A-Za-z]*_)+", "*", section)
    return re.sub(r"17h[0-9a-f]{16}E.*", "17h*", section)


def main() -> None:
    with endpoint.running() as server:
        for adapter in ("openai", "ollama"):
            call = clients.mosaic(adapter, f"{server}/1-8", "x" * 8)
            config = clients.write("config.toml", CONFIG.format(adapter))
            trace(call)
            trace(dataclasses.replace(call, argv=[*call.argv, "--json", "--config", str(config)]))
    hot: dict[str, set[str]] = defaultdict(set)
    for path in HOME.glob("trace.*"):
        for file, section in sections_run(path.read_text()):
            if pattern := file_pattern(file):
                hot[pattern].add(section_pattern(section))
    print("/* Made by scripts/hot-functions. */\nSECTIONS { .text.hot : {")
    for file, sections in sorted(hot.items()):
        print(f"{file}(", "\n  ".join(sorted(sections)), ")")
    print("} } INSERT BEFORE .text;")


if __name__ == "__main__":
    main()
