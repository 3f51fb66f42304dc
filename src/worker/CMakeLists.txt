add_library(worker STATIC launch.cpp pull_loop.cpp pull_worker.cpp runner.cpp team.cpp)
target_link_libraries(worker PUBLIC farm mpi_wrappers)
