find_package(GTest REQUIRED CONFIG)
include(GoogleTest)

add_library(test_support STATIC
  support/daylight_files.cpp support/naive_life.cpp support/puzzles.cpp support/scratch.cpp)
target_include_directories(test_support PUBLIC .)
target_compile_definitions(test_support PUBLIC SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC base GTest::gmock)

# Ranks may outnumber the cores, and naming the transports spares each start a search for hardware.
set(mpi_environment
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
  OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader
  PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe PRTE_MCA_hwloc_default_binding_policy=none)
list(JOIN mpi_environment " " mpi_environment_words)

function(add_suite label)
  cmake_parse_arguments(PARSE_ARGV 1 suite "" "" "SOURCES;LINK")
  list(TRANSFORM suite_SOURCES PREPEND ${label}/)
  add_executable(${label}_tests ${suite_SOURCES})
  target_link_libraries(${label}_tests PRIVATE test_support ${suite_LINK})
  if(NOT label STREQUAL "mpi")
    target_link_libraries(${label}_tests PRIVATE GTest::gtest_main)
    gtest_discover_tests(${label}_tests DISCOVERY_MODE PRE_TEST PROPERTIES LABELS ${label} TIMEOUT 900)
  endif()
endfunction()

add_library(life_boards STATIC support/life_boards.cpp)
target_link_libraries(life_boards PUBLIC test_support life_driver)

add_suite(unit LINK life_boards census puzzle study ZLIB::ZLIB SOURCES lone_world.cpp)
set_target_properties(unit_tests PROPERTIES UNITY_BUILD_MODE GROUP)

# A group is compiled as one file. The workloads use the same names, so each has its own group.
function(add_unit_tests group)
  target_sources(unit_tests PRIVATE ${ARGN})
  set_source_files_properties(${ARGN} PROPERTIES UNITY_GROUP ${group})
endfunction()

add_unit_tests(core
  unit/base_test.cpp unit/resume_test.cpp unit/threads_test.cpp unit/worker_map_test.cpp unit/study_test.cpp)
add_unit_tests(puzzle unit/piece_file_test.cpp unit/puzzle_promise_test.cpp unit/puzzle_search_test.cpp unit/puzzle_tools_test.cpp)
add_unit_tests(census unit/census_test.cpp)
# The Life board's tests also run here, in a world of one, where the sanitizers can watch them.
add_unit_tests(life
  unit/life_circuit_test.cpp unit/life_files_test.cpp unit/life_rule_test.cpp mpi/life_board_test.cpp
  mpi/life_engines_test.cpp)

add_suite(sim LINK master SOURCES fake_network.cpp farm_test.cpp worker_queue_test.cpp)

add_suite(mpi LINK life_boards SOURCES
  main.cpp farm_test.cpp life_board_test.cpp life_engines_test.cpp mailbox_test.cpp)
foreach(ranks 1 2 3 7)
  add_test(NAME Mpi.OnRanks${ranks} COMMAND ${MPIEXEC_EXECUTABLE} -n ${ranks} $<TARGET_FILE:mpi_tests>)
  set_tests_properties(Mpi.OnRanks${ranks} PROPERTIES
    LABELS mpi TIMEOUT 300 ENVIRONMENT "${mpi_environment}")
endforeach()

add_executable(faulty e2e/faulty_workload.cpp)
target_link_libraries(faulty PRIVATE program)

add_library(launcher STATIC e2e/program.cpp)
target_link_libraries(launcher PUBLIC test_support nlohmann_json::nlohmann_json)
target_compile_definitions(launcher PUBLIC
  TESSARUN_PROGRAM="$<TARGET_FILE:tessarun>" QUEENS_PROGRAM="$<TARGET_FILE:queens>"
  FAULTY_PROGRAM="$<TARGET_FILE:faulty>" MPIRUN="${MPIEXEC_EXECUTABLE}"
  MPI_ENVIRONMENT="${mpi_environment_words}" CMAKE_PROGRAM="${CMAKE_COMMAND}")

add_suite(e2e LINK launcher image GIF::GIF SOURCES
  census_test.cpp command_line_test.cpp failure_test.cpp farm_test.cpp life_play_test.cpp life_test.cpp
  manual_test.cpp puzzle_test.cpp puzzle_tools_test.cpp study_test.cpp)
add_dependencies(e2e_tests tessarun queens faulty)
target_compile_definitions(e2e_tests PRIVATE
  $<$<BOOL:${simgrid_FOUND}>:TESSARUN_CAN_SIMULATE> $<$<BOOL:${has_rendering}>:TESSARUN_HAS_RENDERING>)

add_custom_target(benchmarks)
function(add_benchmark workload library)
  add_executable(${workload}_bench bench/${workload}_bench.cpp)
  target_link_libraries(${workload}_bench PRIVATE test_support ${library})
  add_dependencies(benchmarks ${workload}_bench)
endfunction()

add_benchmark(puzzle puzzle)
add_benchmark(life life_driver)
add_benchmark(pattern launcher)
add_dependencies(pattern_bench tessarun)

if(NOT has_scenes)
  return()
endif()

add_library(rooms STATIC support/rooms.cpp)
target_link_libraries(rooms PUBLIC test_support radiosity)

add_unit_tests(scene unit/obj_file_test.cpp)
add_unit_tests(radiosity unit/radiosity_light_test.cpp unit/radiosity_material_test.cpp unit/radiosity_mesh_test.cpp
  unit/radiosity_sharing_test.cpp unit/radiosity_site_test.cpp)
add_unit_tests(daylight
  unit/cie171_test.cpp unit/luminaire_test.cpp unit/sensor_grid_test.cpp unit/weather_test.cpp)
target_link_libraries(unit_tests PRIVATE lighting_design rooms scene_files scene_exports)
add_unit_tests(scene unit/gltf_file_test.cpp unit/mipmap_test.cpp)
add_unit_tests(gltf_compression unit/gltf_compression_test.cpp)
target_link_libraries(unit_tests PRIVATE nlohmann_json::nlohmann_json)
# A reader that shares no code with the program's writer.
pkg_check_modules(tinygltf IMPORTED_TARGET tinygltf>=2.7)
if(tinygltf_FOUND)
  add_unit_tests(scene unit/scene_exports_test.cpp)
  target_link_libraries(unit_tests PRIVATE PkgConfig::tinygltf)
endif()

target_sources(e2e_tests PRIVATE e2e/daylight_test.cpp e2e/radiosity_test.cpp)

add_suite(browser LINK launcher scene_exports study SOURCES
  browser.cpp census_page_test.cpp page_test.cpp study_page_test.cpp)
add_dependencies(browser_tests tessarun)

add_benchmark(radiosity rooms)

if(NOT has_rendering)
  return()
endif()

add_unit_tests(render
  unit/film_test.cpp unit/render_balance_test.cpp unit/render_light_test.cpp unit/render_path_test.cpp)
target_link_libraries(unit_tests PRIVATE render OpenEXR::OpenEXR)
target_sources(e2e_tests PRIVATE
  e2e/outputs_test.cpp e2e/pictures_test.cpp e2e/render_test.cpp
  e2e/stored_files_test.cpp e2e/workloads_test.cpp)
target_link_libraries(e2e_tests PRIVATE render)
target_sources(browser_tests PRIVATE browser/comparison_test.cpp)
target_link_libraries(browser_tests PRIVATE render_driver)

add_suite(thread LINK launcher SOURCES threads_test.cpp)
add_dependencies(thread_tests tessarun)
add_suite(manual LINK launcher SOURCES commands_test.cpp)
add_dependencies(manual_tests tessarun queens)
add_suite(slurm LINK launcher SOURCES cluster.cpp job_test.cpp requeue_test.cpp study_test.cpp)
add_dependencies(slurm_tests tessarun)

add_benchmark(render render)

add_library(fuzz_targets STATIC fuzz/targets.cpp)
target_link_libraries(fuzz_targets PUBLIC test_support PRIVATE workloads)
target_sources(unit_tests PRIVATE fuzz/inputs_test.cpp)
target_link_libraries(unit_tests PRIVATE fuzz_targets)
add_library(fuzz_entry OBJECT fuzz/main.cpp)
target_link_libraries(fuzz_entry PUBLIC fuzz_targets)
if(TESSARUN_SANITIZE MATCHES fuzzer)
  add_executable(fuzzer)
  target_link_libraries(fuzzer PRIVATE fuzz_entry)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
