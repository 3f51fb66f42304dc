cmake_minimum_required(VERSION 3.21)
project(tessarun VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "puzzle search, Life, radiosity and rendering over MPI")

option(TESSARUN_TESTS "Build the tests and the example" ON)
option(TESSARUN_WERROR "Treat warnings as errors" OFF)
option(CMAKE_UNITY_BUILD "Compile each library as one file, which makes a whole build much quicker" ON)
set(TESSARUN_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
# The simulated program is a module made of the same objects, so that it times the same kernels.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
# Once installed, it must still find a site's MPI and a conda environment's libraries.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)
find_package(Threads REQUIRED)
find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS serialization)
find_package(spdlog REQUIRED)
find_package(fmt REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(ZLIB REQUIRED)
find_package(PNG REQUIRED)
find_package(GIF 5 REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(tomlplusplus REQUIRED CONFIG)
pkg_check_modules(isal REQUIRED IMPORTED_TARGET libisal)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

find_package(embree QUIET CONFIG)
find_package(meshoptimizer QUIET CONFIG)
set(has_scenes ${embree_FOUND})
if(NOT has_scenes)
  message(WARNING "embree is missing, so this build has only the puzzle and Life commands")
endif()

find_package(OpenEXR 3.1 QUIET CONFIG)
pkg_check_modules(xgboost IMPORTED_TARGET xgboost)
set(has_rendering ${has_scenes})
foreach(library OpenEXR xgboost)
  if(has_scenes AND NOT ${library}_FOUND)
    message(WARNING "${library} is missing, so this build has no render commands")
    set(has_rendering FALSE)
  endif()
endforeach()

pkg_check_modules(simgrid IMPORTED_TARGET simgrid)
if(NOT simgrid_FOUND)
  message(STATUS "SimGrid is missing, so studies cannot use --launcher simulate")
endif()

# No -march=native: login nodes and compute nodes differ, so kernels pick their code at run time.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
  -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict)  # A false alarm on "text" + std::string.
endif()
if(TESSARUN_WERROR)
  add_compile_options(-Werror)
endif()
if(TESSARUN_SANITIZE)
  add_compile_options(-fsanitize=${TESSARUN_SANITIZE} -fno-sanitize-recover=all)
  # With a sanitizer, GCC 12 raises this falsely inside <regex>.
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${TESSARUN_SANITIZE})
endif()

add_subdirectory(src/common)
add_subdirectory(src/worker)
add_subdirectory(src/master)

# Linked with a table of workloads, this makes a program.
add_library(program OBJECT src/main.cpp)
target_link_libraries(program PUBLIC master study)

add_library(workloads OBJECT src/workloads.cpp)
target_link_libraries(workloads PUBLIC puzzle_driver life_driver census_driver study)
if(has_scenes)
  target_link_libraries(workloads PUBLIC radiosity_driver)
  target_compile_definitions(workloads PRIVATE TESSARUN_HAS_SCENES)
endif()
if(has_rendering)
  target_link_libraries(workloads PUBLIC render_driver)
  target_compile_definitions(workloads PRIVATE TESSARUN_HAS_RENDERING)
endif()

add_executable(tessarun)
target_link_libraries(tessarun PRIVATE program workloads)

if(simgrid_FOUND)
  add_library(tessarun_simulated MODULE)
  set_target_properties(tessarun_simulated PROPERTIES
    IS_SIMULATED ON PREFIX "" SUFFIX "" OUTPUT_NAME tessarun-simulated)
  target_link_libraries(tessarun_simulated PRIVATE program workloads)
  target_link_options(tessarun_simulated PRIVATE LINKER:--no-undefined)
  add_dependencies(tessarun tessarun_simulated)
endif()

add_subdirectory(packaging)

if(TESSARUN_TESTS)
  add_executable(queens examples/queens.cpp)
  target_link_libraries(queens PRIVATE program)
  enable_testing()
  add_subdirectory(tests)
endif()
