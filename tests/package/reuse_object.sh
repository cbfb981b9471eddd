#!/usr/bin/env bash
# reuse_object.sh BUILD COMPILER ARGUMENT...: a compiler launcher that spares a test the minutes of
# compiling polytrig again. A unit of which BUILD has the object is only preprocessed, which still
# fails on a missing source or include folder, and gets a copy of that object.
set -euo pipefail
arguments=("${@:2}")
for i in "${!arguments[@]}"; do
  case ${arguments[i]} in
    -o) object=${arguments[i + 1]} ;;
    -c) compile_flag=$i ;;
  esac
done

built=$1/${object#*/polytrig-build/}
[[ $object == */Unity/* && -e $built ]] || exec "${arguments[@]}"
arguments[compile_flag]=-E
"${arguments[@]}"
cp "$built" "$object"
