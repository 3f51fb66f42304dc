# The libraries, for building without root: see docs/install.md. The compiler and MPI are the site's.
name: tessarun
channels: [conda-forge]
dependencies:
  - cmake
  - ninja
  - pkg-config
  - libboost-devel
  - spdlog
  - cli11
  - nlohmann_json
  - tomlplusplus
  - xxhash
  - zlib
  - isa-l
  - xbyak  # Only on x86-64.
  - libpng
  - giflib=5
  - embree
  - draco
  - meshoptimizer
  - freeimage
  - three.js
  - freetype
  - font-ttf-ubuntu
  - openexr
  - libxgboost=*=cpu*
  - gtest
  - gmock
