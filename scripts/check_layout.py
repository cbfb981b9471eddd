"""Fails if an #include runs against the layout that docs/architecture.md describes."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# A folder may include from itself and from those before it. The public headers come first: they
# are in include/, and are included as polytrig/.
LAYERS = "polytrig support remez runtime kernels fourier_sum apps experiments cli python compat"
SOURCE_SUFFIXES = {".c", ".h", ".cpp", ".hpp", ".cu", ".cuh"}
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')
STANDARD_HEADER = re.compile(r"[a-z_]+|std[a-z]+\.h")


def is_allowed(layer: str, included: str) -> bool:
    layers, folder = LAYERS.split(), included.split("/")[0]
    if folder in layers:
        return layers.index(folder) <= layers.index(layer)
    if layer == "polytrig":
        return STANDARD_HEADER.fullmatch(included) is not None
    return folder not in ("..", "tests", "benchmarks")


def faults(root: Path) -> Iterator[str]:
    for layer in LAYERS.split():
        folder = root / ("include" if layer == "polytrig" else layer)
        for path in sorted(p for p in folder.rglob("*") if p.suffix in SOURCE_SUFFIXES):
            for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
                if (match := INCLUDE.match(line)) and not is_allowed(layer, match[1]):
                    yield f"{path.relative_to(root)}:{number}: may not include {match[1]}"


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path.cwd())) or 0)
