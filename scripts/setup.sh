# shellcheck shell=bash
# Sourced by quickstart.sh and test.sh, in the repository's root: installs what is missing.

BUILD_PACKAGES=(g++ cmake ninja-build git ca-certificates libeigen3-dev libboost-dev
  libboost-program-options-dev libmpfr-dev libflint-dev libflint-arb-dev libtomlplusplus-dev
  nlohmann-json3-dev libfmt-dev zlib1g-dev python3-venv)
TEST_PACKAGES=(libgtest-dev libgmock-dev libsleef-dev clang clang-format clang-tidy libomp-dev
  dpkg-dev file sollya)

# Whether the active conda environment is environment.yml's, and not just any, such as `base`.
in_conda_environment() {
  [[ -n ${CONDA_PREFIX:-} && -x $CONDA_PREFIX/bin/c++ && -d $CONDA_PREFIX/include/flint ]]
}

# Whether this distribution needs a package. Arb is a part of FLINT from version 3, and CMake
# fetches toml++ where there is no package of it.
is_needed() {
  case $1 in
    libflint-arb-dev) [[ $(apt-cache show libflint-dev 2>/dev/null) == *$'\nVersion: 2.'* ]] ;;
    libtomlplusplus-dev) [[ -n $(apt-cache show "$1" 2>/dev/null) ]] ;;
  esac
}

missing_packages() {
  local package
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] && continue
    if is_needed "$package"; then echo "$package"; fi
  done
}

install_packages() {
  in_conda_environment && return
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu, so nothing is installed. See environment.yml." >&2
    return
  fi
  local missing as_root=()
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]})) || return 0

  echo "Installing with apt-get: ${missing[*]}" >&2
  if ((EUID != 0)); then
    as_root=(sudo)
    if ! command -v sudo >/dev/null || ! sudo true; then
      echo "That needs root. Have those packages installed, or use conda and environment.yml." >&2
      return 1
    fi
  fi
  "${as_root[@]}" apt-get update -qq
  # On a new machine, apt knows only now which packages the distribution has.
  mapfile -t missing < <(missing_packages "$@")
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Installs the Python package into .venv, in place: it compiles nothing, and uses the program and
# the library in build/. An argument such as "[dev]" adds its extras.
install_python() {
  local stamp=".venv/installed${1:-}"
  [[ $stamp -nt pyproject.toml ]] && return
  echo "Installing the Python package polytrig${1:-} into .venv" >&2
  [[ -x .venv/bin/pip ]] || python3 -m venv .venv
  SKBUILD_WHEEL_CMAKE=false \
    .venv/bin/pip install --quiet --disable-pip-version-check --editable ".${1:-}"
  touch "$stamp"
}

# Makes CMake take the compiler and all libraries from one place, conda's or the system's, because
# a mixture of the two does not link. A build/ that the other configured is configured afresh.
choose_libraries() {
  local conda=""
  if in_conda_environment; then
    conda=$CONDA_PREFIX
    export CMAKE_PREFIX_PATH=$conda${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
  elif [[ -n ${CONDA_PREFIX:-} ]]; then
    export CMAKE_PREFIX_PATH=${CMAKE_PREFIX_PATH:+$CMAKE_PREFIX_PATH:}/usr
  fi
  if [[ $(cat build/conda-prefix 2>/dev/null) != "$conda" ]]; then
    rm -rf build/CMakeCache.txt build/CMakeFiles
    mkdir -p build
    echo "$conda" >build/conda-prefix
  fi
}

# Configures and builds build/ with a preset. A folder made with another generator keeps that one.
build_preset() {
  choose_libraries
  local generator
  generator=$(sed -n 's/^CMAKE_GENERATOR:INTERNAL=//p' build/CMakeCache.txt 2>/dev/null || true)
  echo "Building" >&2
  cmake --preset "$1" -G "${generator:-Ninja}" --log-level=WARNING >/dev/null
  cmake --build build --parallel "$(nproc)" >&2
}
