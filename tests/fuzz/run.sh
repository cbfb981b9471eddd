#!/usr/bin/env bash
# Fuzzes under ASan and UBSan: tests/fuzz/run.sh [SECONDS [expression|readers]...].
# Needs clang++, and NumPy in .venv. The corpora and any failing input stay in build/fuzz/.
set -euo pipefail
cd "$(dirname "$0")/../.."
seconds=${1:-60}
targets=("${@:2}")
((${#targets[@]})) || targets=(expression readers)

for target in "${targets[@]}"; do
  folder=build/fuzz/$target
  mkdir -p "$folder/corpus"
  if [[ $target == expression ]]; then
    sources=(remez/expression/{evaluator,expression,formula,functions,interval,limit,parser,real,sine,tokens})
    options=(-dict=tests/fuzz/expression.dict -max_len=256)
  else
    sources=(apps/mriq/{arrays,input,parboil} support/numpy/{array,npy,npz}
      support/{files,hash,process,text})
    options=(-max_len=4096 -malloc_limit_mb=64)
    .venv/bin/python tests/fuzz/reader_seeds.py "$folder/corpus"
  fi

  printf '#include "%s.cpp"\n' "${sources[@]}" "tests/fuzz/${target}_fuzzer" >"$folder/unit.cpp"
  clang++ -std=c++20 -O1 -g -I. -Iinclude -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
    "$folder/unit.cpp" -lfmt -lmpfr -lgmp -lz -o "$folder/fuzzer"
  "$folder/fuzzer" "$folder/corpus" "${options[@]}" -timeout=5 -max_total_time="$seconds" \
    -artifact_prefix="$folder/"
done
