#!/usr/bin/env bash
# Measures everything in the paper on this GPU, and compares it with the record.
#
#   paper/measure.sh [DIR]        DIR defaults to results/paper
#
# Parboil's rows run if POLYTRIG_DATA_DIR names the folder with its files, and the simulated ones if
# GPGPUSIM_ROOT also names a build of GPGPU-Sim. POLYTRIG_PROGRAM names another program than
# build/polytrig. A step that fails does not stop the others.
set -euo pipefail
folder=$(realpath -m "${1:-results/paper}")
data=${POLYTRIG_DATA_DIR:+$(realpath "$POLYTRIG_DATA_DIR")}
polytrig=${POLYTRIG_PROGRAM:+$(realpath "$POLYTRIG_PROGRAM")}
export POLYTRIG_DATA_DIR=$data
cd "$(dirname "$0")/.."

if [[ -z $polytrig ]]; then
  source scripts/setup.sh
  install_packages "${BUILD_PACKAGES[@]}"
  build_preset default
  polytrig=build/polytrig
fi

sweeps=(energy degree-sweep sfu-share scaling hard-inputs single-calls study-polynomials
  remez-against-classical odd-against-full named-functions)
examples=(hologram/hologram rope/rope rope/rope-short)
small=$data/32_32_32_dataset.bin
large=$data/64_64_64_dataset.bin
inputs=(-i scattered)
for file in "$small" "$large"; do
  [[ -f $file ]] && inputs+=(-i "$file")
done

failed=()
step() { "$@" || failed+=("$*"); }

# Runs `polytrig sfu ...` into sfu/NAME.json, whole or not at all.
model() {
  local file=$folder/sfu/$1.json
  "$polytrig" sfu "${@:2}" --json >"$file.part" && mv "$file.part" "$file"
}

# Only the baselines are tuned, so the other figures are those that a new user gets. The large input
# has the size of the scattered one, so they share that tuning.
"$polytrig" tune -i scattered --seconds 8 --method __sinf --method sinf
for sweep in "${sweeps[@]}"; do
  step "$polytrig" run "$sweep" -o "$folder/$sweep"
done
for example in "${examples[@]}"; do
  step "$polytrig" run "examples/$example.toml" -o "$folder/${example#*/}"
done
# Its status tells whether Hopper's targets were met, which says nothing on another GPU.
benchmarks/generated_against_sinf.py --program "$polytrig" -o "$folder/generated.json" || true
# These two need PyTorch, Triton, CuPy and nvidia-ml-py.
peers() { PYTHONPATH=python${PYTHONPATH:+:$PYTHONPATH} python3 benchmarks/sum_against_peers.py "$@"; }
step peers --compile-seconds 35 -o "$folder/sum-peers.json"
step peers --problems 16x32-{alone,more-voxels,more-samples} volume --rounds 1 --energy-seconds 0 \
  -o "$folder/sum-scaling.json"

mkdir -p "$folder/sfu"
step model unit unit "${inputs[@]}"
step model smallest smallest "${inputs[@]}"
step "$polytrig" sfu calibrate -o "$folder/sfu/machine.json"
step model predict-hopper predict --machine "$folder/sfu/machine.json" --validate
step model require-hopper require --machine "$folder/sfu/machine.json"
step model predict-gtx480 predict --machine gtx480
step model require-gtx480 require --machine gtx480

if [[ -n ${GPGPUSIM_ROOT:-} && -f $small ]]; then
  for sweep in study-designs study-unit study-cache; do
    step "$polytrig" run "$sweep" -o "$folder/$sweep"
    sweeps+=("$sweep")
  done
fi

for sweep in "${sweeps[@]}" "${examples[@]#*/}"; do
  printf '\n== %s\n' "$sweep"
  step "$polytrig" compare "experiments/results/$sweep" "$folder/$sweep"
done
echo "To build the paper from these measurements: paper/build.sh $folder"
if ((${#failed[@]})); then
  printf 'Failed: %s\n' "${failed[@]}" >&2
  exit 1
fi
