add_library(base STATIC
  base/files.cpp base/isa.cpp base/json.cpp base/log.cpp base/machine.cpp base/sealed_file.cpp
  base/signals.cpp base/text.cpp base/word_lines.cpp)
target_include_directories(base PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(base
  PUBLIC Boost::serialization fmt::fmt Threads::Threads
  PRIVATE spdlog::spdlog nlohmann_json::nlohmann_json PkgConfig::xxhash)

add_library(mpi_wrappers STATIC mpi/mailbox.cpp mpi/world.cpp)
target_link_libraries(mpi_wrappers PUBLIC base PRIVATE MPI::MPI_CXX)

add_library(farm STATIC farm/messages.cpp)
target_link_libraries(farm PUBLIC base)

add_library(puzzle STATIC
  puzzle/board_output.cpp puzzle/cut.cpp puzzle/findings.cpp puzzle/inventory.cpp puzzle/kernel.cpp
  puzzle/lister.cpp puzzle/obstacles.cpp puzzle/orders.cpp puzzle/piece_file.cpp puzzle/planner.cpp
  puzzle/reference_search.cpp puzzle/sampling.cpp puzzle/solution_count.cpp puzzle/task.cpp
  puzzle/tuned_search.cpp puzzle/walker.cpp
  puzzle/batch/counter.cpp puzzle/batch/encoding.cpp puzzle/batch/step_portable.cpp)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  target_sources(puzzle PRIVATE puzzle/batch/step_avx2.cpp puzzle/batch/step_avx512.cpp)
endif()
target_link_libraries(puzzle PUBLIC base)
