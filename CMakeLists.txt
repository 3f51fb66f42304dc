cmake_minimum_required(VERSION 3.20)
project(tessarun VERSION 0.1.0 LANGUAGES CXX)

option(TESSARUN_TESTS "Build the tests and the example" ON)
option(TESSARUN_WERROR "Treat warnings as errors" OFF)
set(TESSARUN_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)
find_package(Threads REQUIRED)
find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS serialization)
find_package(spdlog REQUIRED)
find_package(fmt REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(toml REQUIRED IMPORTED_TARGET tomlplusplus)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

# No -march=native: login nodes and compute nodes differ, so kernels pick their code at run time.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict)  # A false alarm on "text" + std::string.
endif()
if(TESSARUN_WERROR)
  add_compile_options(-Werror)
endif()
if(TESSARUN_SANITIZE)
  add_compile_options(-fsanitize=${TESSARUN_SANITIZE} -fno-sanitize-recover=all)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${TESSARUN_SANITIZE})
endif()

add_subdirectory(src/common)
add_subdirectory(src/worker)
add_subdirectory(src/master)

# Linked with a table of workloads, this makes a program.
add_library(program OBJECT src/main.cpp)
target_link_libraries(program PUBLIC master)

add_executable(tessarun src/workloads.cpp)
target_link_libraries(tessarun PRIVATE program puzzle_driver)

if(TESSARUN_TESTS)
  add_executable(queens examples/queens.cpp)
  target_link_libraries(queens PRIVATE program)
  enable_testing()
  add_subdirectory(tests)
endif()
