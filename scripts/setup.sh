# shellcheck shell=bash
# Sourced by quickstart.sh and test.sh, in the repository's root: installs what is missing.

BUILD_PACKAGES=(g++ cmake ninja-build git libeigen3-dev libboost-dev libboost-program-options-dev
  libmpfr-dev libflint-arb-dev libtomlplusplus-dev nlohmann-json3-dev libfmt-dev zlib1g-dev
  python3-venv)
TEST_PACKAGES=(libgtest-dev libgmock-dev libsleef-dev clang clang-format clang-tidy libomp-dev
  dpkg-dev file)

install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu, so nothing is installed. Needed are the likes of: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  echo "Installing with apt-get: ${missing[*]}" >&2
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "That needs root, and there is no sudo. Have those packages installed, then try again." >&2
      return 1
    fi
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Installs the plotting package into .venv. An argument such as "[dev]" adds its extras.
install_python() {
  local stamp=".venv/installed${1:-}"
  [[ $stamp -nt plots/pyproject.toml ]] && return
  echo "Installing the Python package plots${1:-} into .venv" >&2
  [[ -x .venv/bin/pip ]] || python3 -m venv .venv
  .venv/bin/pip install --quiet --disable-pip-version-check --editable "./plots${1:-}"
  touch "$stamp"
}

# Configures and builds build/ with a preset. A folder made with another generator keeps that one.
build_preset() {
  local generator
  generator=$(sed -n 's/^CMAKE_GENERATOR:INTERNAL=//p' build/CMakeCache.txt 2>/dev/null || true)
  echo "Building" >&2
  cmake --preset "$1" -G "${generator:-Ninja}" --log-level=WARNING >/dev/null
  cmake --build build --parallel "$(nproc)" >&2
}
