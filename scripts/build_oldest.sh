#!/usr/bin/env bash
# Compiles the product and its tests with the oldest compiler and libraries that polytrig supports.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/in_environment.sh .ci/oldest.yml cmake --preset strict --log-level=WARNING
scripts/in_environment.sh .ci/oldest.yml cmake --build --preset strict --parallel "$(nproc)" -- -k 0
