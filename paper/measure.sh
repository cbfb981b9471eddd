#!/usr/bin/env bash
# Measures everything in the paper on this GPU, and compares it with the record.
#
#   paper/measure.sh [DIR]        DIR defaults to results/paper
#
# Parboil's rows run if POLYTRIG_DATA_DIR names the folder with its files, and the simulated ones if
# GPGPUSIM_ROOT also names a build of GPGPU-Sim. The real scan runs if POLYTRIG_SHARED_DIR holds it.
# POLYTRIG_PROGRAM names another program than build/polytrig. A step that fails does not stop the
# others.
set -euo pipefail
folder=$(realpath -m "${1:-results/paper}")
data=${POLYTRIG_DATA_DIR:+$(realpath "$POLYTRIG_DATA_DIR")}
polytrig=${POLYTRIG_PROGRAM:+$(realpath "$POLYTRIG_PROGRAM")}
export POLYTRIG_DATA_DIR=$data
[[ -z ${POLYTRIG_SHARED_DIR:-} ]] || POLYTRIG_SHARED_DIR=$(realpath "$POLYTRIG_SHARED_DIR")
cd "$(dirname "$0")/.."

if [[ -z $polytrig ]]; then
  source scripts/setup.sh
  install_packages "${BUILD_PACKAGES[@]}"
  build_preset default
  polytrig=$PWD/build/polytrig
fi
export POLYTRIG_PROGRAM=$polytrig

gpu_sweeps=(energy degree-sweep sfu-share scaling hard-inputs single-calls named-functions)
cpu_sweeps=(study-polynomials remez-against-classical odd-against-full)
examples=(hologram/hologram rope/rope rope/rope-short panels/panels)
small=$data/32_32_32_dataset.bin
large=$data/64_64_64_dataset.bin
inputs=(-i scattered)
for file in "$small" "$large"; do
  [[ -f $file ]] && inputs+=(-i "$file")
done

failed=()
step() {
  local start=$SECONDS
  "$@" || failed+=("$*")
  echo "[$((SECONDS - start)) s, $SECONDS s in all] $*" >&2
}

# Runs `polytrig sfu ...` into sfu/NAME.json, whole or not at all.
model() {
  local file=$folder/sfu/$1.json
  "$polytrig" sfu "${@:2}" --json >"$file.part" && mv "$file.part" "$file"
}

# Its status also tells whether Hopper's targets were met, which says nothing on another GPU.
generated() {
  rm -f "$folder/generated.json"
  benchmarks/generated_against_sinf.py --program "$polytrig" -o "$folder/generated.json" ||
    [[ -f $folder/generated.json ]]
}

# This needs PyTorch, Triton, CuPy and nvidia-ml-py.
peers() { PYTHONPATH=python${PYTHONPATH:+:$PYTHONPATH} python3 benchmarks/sum_against_peers.py "$@"; }

# Only the baselines are tuned, so the other figures are those that a new user gets. The large input
# has the size of the scattered one, so they share that tuning. Without a GPU, the script ends here.
"$polytrig" tune -i scattered --seconds 8 --method __sinf --method sinf
mkdir -p "$folder/sfu"
for sweep in "${gpu_sweeps[@]}"; do
  step "$polytrig" run "$sweep" -o "$folder/$sweep"
done
step peers -o "$folder/sum-peers.json"
step peers --problems 16x32-{alone,more-voxels,more-samples} volume --rounds 1 --energy-seconds 0.3 \
  -o "$folder/sum-scaling.json"
step peers --problems {3x1,4x8,16x32}-{small,tiny} --energy-seconds 0 -o "$folder/sum-small.json"
step "$polytrig" sfu calibrate -o "$folder/sfu/machine.json"
step model predict-hopper predict --machine "$folder/sfu/machine.json" --validate
step model require-hopper require --machine "$folder/sfu/machine.json"
step generated
for example in "${examples[@]}"; do
  step "$polytrig" run "examples/$example.toml" -o "$folder/${example#*/}"
done

# The rest times nothing on the GPU.
step model unit unit "${inputs[@]}"
step model smallest smallest "${inputs[@]}"
step model predict-gtx480 predict --machine gtx480
step model require-gtx480 require --machine gtx480
step benchmarks/proved_against_seen.py --program "$polytrig" -o "$folder/proofs.json"
if [[ -n ${GPGPUSIM_ROOT:-} && -f $small ]]; then
  cpu_sweeps+=(study-designs study-unit study-cache)
fi
for sweep in "${cpu_sweeps[@]}"; do
  step "$polytrig" run "$sweep" -o "$folder/$sweep"
done

for sweep in "${gpu_sweeps[@]}" "${examples[@]#*/}" "${cpu_sweeps[@]}"; do
  [[ -d experiments/results/$sweep ]] || continue
  printf '\n== %s\n' "$sweep"
  "$polytrig" compare "experiments/results/$sweep" "$folder/$sweep" || failed+=("compare $sweep")
done
echo "To build the paper from these measurements: paper/build.sh $folder"
if ((${#failed[@]})); then
  printf 'Failed: %s\n' "${failed[@]}" >&2
  exit 1
fi
