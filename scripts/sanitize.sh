#!/usr/bin/env bash
# Compiles the product and its tests with the newest compiler and libraries that polytrig supports,
# and runs the C++ tests under AddressSanitizer and UBSan. Any report fails. Arguments go to ctest.
set -euo pipefail
cd "$(dirname "$0")/.."
newest() { scripts/in_environment.sh environment.yml "$@"; }

newest cmake --preset sanitize --log-level=WARNING
newest cmake --build --preset sanitize --parallel "$(nproc)" -- -k 0

# The CUDA driver maps memory into the range that AddressSanitizer would otherwise protect.
export ASAN_OPTIONS=protect_shadow_gap=0 UBSAN_OPTIONS=print_stacktrace=1 OMP_WAIT_POLICY=passive
newest ctest --test-dir build-sanitize --parallel "$(nproc)" --output-on-failure --no-tests=error "$@"
