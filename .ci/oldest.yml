# The oldest compiler and libraries that polytrig supports, which are Ubuntu 22.04's.
# That has no toml++; this is Debian 12's version.
channels: [conda-forge, nodefaults]
dependencies:
  - gxx_linux-64=11
  - cmake=3.22
  - ninja
  - arb=2.22
  - boost-cpp=1.74
  - eigen=3.4
  - fmt=8
  - gmock=1.11
  - gtest=1.11
  - nlohmann_json=3.10.5
  - tomlplusplus=3.3
  - zlib
