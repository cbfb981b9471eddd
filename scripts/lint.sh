#!/usr/bin/env bash
# Checks layout, format and lint. Run ./test.sh first: it installs the tools and configures build/.
# An argument limits clang-tidy to the translation units whose path matches it.
set -euo pipefail
cd "$(dirname "$0")/.."
export PATH="$PWD/.venv/bin:$PATH"

python3 scripts/check_layout.py
git ls-files -z '*.cpp' '*.hpp' '*.cu' '*.cuh' | xargs -0 clang-format --dry-run --Werror
ruff check --quiet .
ruff format --quiet --check .
git ls-files -z '*.py' ':!tests/' | xargs -0 --no-run-if-empty mypy --strict

python3 -c 'import json; print("\0".join(c["file"] for c in json.load(open(0))), end="")' \
  <build/compile_commands.json | grep -z -- "${1:-.}" |
  xargs -0 -n 1 -P "$(nproc)" clang-tidy -p build --quiet --header-filter="^$PWD/" \
    2> >(grep -v 'warnings\? generated' >&2)
