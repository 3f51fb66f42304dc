add_library(worker STATIC rank_profile.cpp launch.cpp pull_loop.cpp pull_worker.cpp runner.cpp local_workers.cpp)
target_link_libraries(worker PUBLIC farm mpi_wrappers)

add_library(life_worker STATIC 
  life/cell_files.cpp life/courier.cpp life/inspection.cpp life/requests.cpp life/shard.cpp)
target_link_libraries(life_worker PUBLIC worker life)
