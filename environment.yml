# All that ./quickstart.sh and ./test.sh need, without apt or root:
#   conda env create -f environment.yml && conda activate polytrig
# CI builds in it too, as the newest compiler and libraries that polytrig supports.
name: polytrig
channels: [conda-forge, nodefaults]
dependencies:
  - gxx=15
  - conda-gcc-specs  # Makes the compiler look for headers and libraries in the environment.
  - binutils
  - cmake>=3.22
  - ninja
  - git
  - python>=3.10,<3.14
  - eigen
  - fmt=12
  - libboost-devel
  - libflint>=3
  - mpfr
  - nlohmann_json
  - tomlplusplus
  - zlib
  - gmock
  - gtest
  # A GPU then needs only its driver.
  - cuda-cudart-dev
  - cuda-nvdisasm
  - cuda-nvrtc
