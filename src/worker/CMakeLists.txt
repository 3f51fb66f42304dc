add_library(worker STATIC rank_profile.cpp launch.cpp pull_loop.cpp pull_worker.cpp runner.cpp local_workers.cpp)
target_link_libraries(worker PUBLIC farm mpi_wrappers)

add_library(life_worker STATIC
  life/cell_files.cpp life/courier.cpp life/dense_cells.cpp life/dense_engine.cpp life/engine.cpp
  life/engines.cpp life/hash_engine.cpp life/inspection.cpp life/requests.cpp life/sparse_engine.cpp
  life/tile_engine.cpp life/tile_planner.cpp)
target_link_libraries(life_worker PUBLIC worker life)

if(has_scenes)
  add_library(radiosity_worker STATIC radiosity/bounce_team.cpp)
  target_link_libraries(radiosity_worker PUBLIC worker radiosity)
endif()
