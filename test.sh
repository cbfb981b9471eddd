#!/usr/bin/env bash
# Installs what is missing, builds everything and runs all tests. GPU tests skip without a GPU.
# With --gpu, a test that would skip for want of a GPU, NVRTC or nvdisasm fails.
set -euo pipefail
cd "$(dirname "$0")"
source scripts/setup.sh

case $* in
  "") ;;
  --gpu) export POLYTRIG_REQUIRE=gpu,nvrtc,nvdisasm ;;
  *)
    echo "Usage: ./test.sh [--gpu]" >&2
    exit 2
    ;;
esac

install_packages "${BUILD_PACKAGES[@]}" "${TEST_PACKAGES[@]}"
install_python '[dev]'
build_preset test

# NVIDIA's Python package supplies nvdisasm where the machine has none.
PATH+=:$(echo "$PWD"/.venv/lib/python*/site-packages/nvidia/cu*/bin)
# Tests run side by side, so a thread that waits must not spin.
export OMP_WAIT_POLICY=passive
ctest --test-dir build --parallel "$(nproc)" --output-on-failure --no-tests=error
.venv/bin/pytest -q -rfEs --numprocesses "$(nproc)" --maxprocesses 4 --dist loadfile tests
