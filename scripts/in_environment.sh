#!/usr/bin/env bash
# scripts/in_environment.sh FILE COMMAND...: runs a command in the conda environment that FILE
# describes. Environments are kept in polytrig-environments in the user's cache, by FILE's content.
set -euo pipefail
file=$1
prefix=${XDG_CACHE_HOME:-$HOME/.cache}/polytrig-environments/$(sha256sum <"$file" | cut -c 1-12)

if ! conda=$(type -P micromamba mamba conda | head -n 1) && [[ -z $conda ]]; then
  echo "This needs micromamba, mamba or conda on PATH." >&2
  exit 1
fi
if [[ ! -e $prefix/complete ]]; then
  echo "Creating the environment of $file" >&2
  rm -rf "$prefix"
  # micromamba's --quiet would hide its errors too.
  if ! log=$("$conda" env create --yes --prefix "$prefix" --file "$file" 2>&1); then
    echo "$log" >&2
    exit 1
  fi
  touch "$prefix/complete"
fi
exec "$conda" run --prefix "$prefix" env CMAKE_PREFIX_PATH="$prefix" "${@:2}"
