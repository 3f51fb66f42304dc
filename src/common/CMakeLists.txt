# A kernel's file instantiates shared templates for its own instruction set, so it is compiled alone.
function(add_kernels library stem)
  set(files ${stem}_portable.cpp)
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    list(APPEND files ${stem}_avx2.cpp ${stem}_avx512.cpp)
  endif()
  target_sources(${library} PRIVATE ${files})
  set_source_files_properties(${files} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

add_library(base STATIC
  io/file_part.cpp io/files.cpp io/output_stream.cpp store/checksum.cpp store/crc.cpp store/sealed_file.cpp
  system/clock.cpp system/isa.cpp system/machine.cpp system/pages.cpp system/process.cpp
  system/profile.cpp system/signals.cpp
  text/cells.cpp text/json.cpp text/log.cpp text/table.cpp text/text.cpp text/word_lines.cpp)
target_include_directories(base PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(base
  PUBLIC Boost::serialization fmt::fmt Threads::Threads
  PRIVATE spdlog::spdlog nlohmann_json::nlohmann_json PkgConfig::isal PkgConfig::xxhash ZLIB::ZLIB)

add_library(threads STATIC system/threads.cpp)
target_link_libraries(threads PUBLIC base PRIVATE OpenMP::OpenMP_CXX)

set(mpi_sources
  mpi/broadcast_stream.cpp mpi/exchange.cpp mpi/mailbox.cpp mpi/heartbeat.cpp mpi/world.cpp)
add_library(real_mpi STATIC ${mpi_sources})
target_link_libraries(real_mpi PUBLIC base PRIVATE MPI::MPI_CXX)
if(simgrid_FOUND)
  add_library(simulated_mpi STATIC ${mpi_sources})
  target_link_libraries(simulated_mpi PUBLIC base PRIVATE PkgConfig::simgrid)
  target_compile_definitions(simulated_mpi PRIVATE TESSARUN_SIMULATED)
endif()
# The program that is being linked chooses, by its property IS_SIMULATED.
add_library(mpi_wrappers INTERFACE)
target_link_libraries(mpi_wrappers INTERFACE
  $<IF:$<BOOL:$<TARGET_PROPERTY:IS_SIMULATED>>,simulated_mpi,real_mpi>)

add_library(farm STATIC farm/messages.cpp)
target_link_libraries(farm PUBLIC base)

add_library(puzzle STATIC
  puzzle/estimator.cpp puzzle/expected_solutions.cpp puzzle/generator.cpp puzzle/hint_file.cpp
  puzzle/hints.cpp
  puzzle/cut.cpp puzzle/findings.cpp puzzle/inventory.cpp puzzle/kernel.cpp
  puzzle/lister.cpp puzzle/obstacles.cpp puzzle/orders.cpp puzzle/piece_file.cpp puzzle/planner.cpp
  puzzle/reference_search.cpp puzzle/sampling.cpp puzzle/task.cpp
  puzzle/tuned_search.cpp puzzle/walker.cpp
  puzzle/boards/board.cpp puzzle/boards/board_file.cpp puzzle/boards/output.cpp puzzle/boards/verdict.cpp
  puzzle/boards/link.cpp
  puzzle/pairings.cpp puzzle/promising.cpp puzzle/heuristic/beam_search.cpp
  puzzle/heuristic/lineage.cpp puzzle/heuristic/oriented_puzzle.cpp puzzle/heuristic/search.cpp
  puzzle/batch/catalogue.cpp puzzle/batch/counter.cpp puzzle/batch/encoding.cpp
  puzzle/batch/list_counter.cpp)
add_kernels(puzzle puzzle/batch/step)
target_link_libraries(puzzle PUBLIC base PRIVATE nlohmann_json::nlohmann_json)

add_library(image STATIC image/gif_stream.cpp image/grey_image.cpp image/png.cpp image/srgb.cpp)
target_link_libraries(image PUBLIC base PRIVATE GIF::GIF PkgConfig::isal PNG::PNG ZLIB::ZLIB)

add_subdirectory(page)

add_library(life STATIC
  life/cell_summary.cpp life/grid_notation.cpp life/macrocell.cpp life/partition.cpp life/pieces.cpp
  life/reference_strip.cpp life/rule.cpp life/rule_notation.cpp life/seams.cpp life/setup.cpp
  life/soup.cpp life/view.cpp
  life/circuit/netlist.cpp life/circuit/sweep.cpp life/circuit/synthesis.cpp
  life/hash/building.cpp life/hash/node_store.cpp life/hash/reading.cpp life/hash/stepper.cpp
  life/sparse/stamps.cpp life/sparse/tile_band.cpp
  life/files/macrocell_reader.cpp life/files/macrocell_writer.cpp life/files/pattern_file.cpp
  life/files/plain_readers.cpp
  life/files/readers.cpp life/files/rle_reader.cpp life/files/rle_slices.cpp life/files/rle_writer.cpp
  life/files/text_source.cpp
  life/tuned/bit_rows.cpp life/tuned/sheet_kernel.cpp
  life/tuned/sheet_masks.cpp life/tuned/sheet_plan.cpp life/tuned/sheet_runner.cpp
  life/tuned/tuned_strip.cpp)
add_kernels(life life/tuned/kernel)
add_kernels(life life/sparse/kernel)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  find_path(xbyak_include xbyak/xbyak.h REQUIRED)
  target_include_directories(life SYSTEM PRIVATE ${xbyak_include})
  target_sources(life PRIVATE life/circuit/assembler.cpp)
  set_source_files_properties(life/circuit/assembler.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
target_link_libraries(life PUBLIC threads PRIVATE ZLIB::ZLIB)

add_library(census STATIC
  life/census/apgcode.cpp life/census/ash.cpp life/census/board_incubator.cpp life/census/ensemble.cpp
  life/census/history.cpp life/census/kernel.cpp life/census/names.cpp life/census/objects.cpp
  life/census/plane_incubator.cpp life/census/shape.cpp life/census/tally.cpp)
target_link_libraries(census PUBLIC life)

if(NOT has_scenes)
  return()
endif()

add_library(rays STATIC
  scene/framing.cpp scene/glass.cpp scene/ray_scene.cpp scene/scene.cpp scene/sheets.cpp)
target_link_libraries(rays PUBLIC base embree)
target_compile_definitions(rays PUBLIC TESSARUN_EMBREE_VERSION=${embree_VERSION_MAJOR})

add_library(daylight STATIC
  daylight/perez.cpp daylight/sky.cpp daylight/sun.cpp daylight/synthetic_weather.cpp daylight/weather.cpp)
target_link_libraries(daylight PUBLIC base)

add_subdirectory(scene/materials)
add_subdirectory(scene/files)
add_subdirectory(scene/exports)

add_library(radiosity STATIC
  radiosity/backlog.cpp radiosity/bounces.cpp radiosity/denoise.cpp radiosity/exposure.cpp
  radiosity/gatherers.cpp radiosity/kernel.cpp radiosity/mesh_builder.cpp
  radiosity/lit_backs.cpp radiosity/model.cpp radiosity/paints.cpp radiosity/shadow_edges.cpp
  radiosity/refinement.cpp radiosity/sampling.cpp radiosity/sensors.cpp radiosity/solution.cpp
  radiosity/solver.cpp radiosity/source_feed.cpp
  radiosity/solution_stats.cpp radiosity/twins.cpp
  radiosity/unit_space.cpp radiosity/upright.cpp radiosity/vertices.cpp
  radiosity/gather/contacts.cpp radiosity/gather/lights.cpp radiosity/gather/reference_gather.cpp
  radiosity/gather/sobol_blocks.cpp radiosity/gather/traced_scene.cpp radiosity/gather/tally.cpp
  radiosity/gather/tuned_gather.cpp
  radiosity/mesh/conforming.cpp radiosity/mesh/cuts.cpp radiosity/mesh/element_tree.cpp
  radiosity/mesh/fans.cpp radiosity/mesh/points.cpp)
target_link_libraries(radiosity PUBLIC daylight materials rays threads)
set_source_files_properties(radiosity/gather/tuned_gather.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# Square roots vectorise only if they need not set errno.
target_compile_options(radiosity PRIVATE -fno-math-errno)

add_library(lighting_design STATIC
  radiosity/annual/clusters.cpp radiosity/annual/coefficients.cpp radiosity/annual/paths.cpp
  radiosity/annual/sky_patches.cpp radiosity/annual/year.cpp
  radiosity/annual/year_kernel.cpp radiosity/grids/grid.cpp radiosity/grids/plans.cpp)
target_link_libraries(lighting_design PUBLIC drawing radiosity)
target_compile_options(lighting_design PRIVATE -fno-math-errno)

if(NOT has_rendering)
  return()
endif()

add_library(film STATIC
  image/strips.cpp image/codecs/exr.cpp image/codecs/gif.cpp image/codecs/y4m.cpp)
target_link_libraries(film PUBLIC image
  PRIVATE GIF::GIF OpenEXR::OpenEXR OpenEXR::OpenEXRCore)

file(STRINGS ${GIF_INCLUDE_DIR}/gif_lib.h quantiser REGEX GifQuantizeBuffer)
if(quantiser)
  target_compile_definitions(film PRIVATE TESSARUN_GIFLIB_DECLARES_QUANTISER)
endif()

add_library(forest STATIC forest/forest.cpp forest/training.cpp)
target_link_libraries(forest PUBLIC base PRIVATE PkgConfig::xgboost nlohmann_json::nlohmann_json)

add_library(render STATIC
  render/kernel.cpp render/ray_pool.cpp render/view.cpp render/whole_frame.cpp
  render/balance/online_trainer.cpp render/balance/cost_map.cpp render/balance/features.cpp
  render/balance/training.cpp render/balance/model.cpp render/balance/recording.cpp
  render/balance/replay.cpp render/balance/splitter.cpp
  render/tiles/looks.cpp render/tiles/renderer.cpp render/tiles/reference_renderer.cpp
  render/sequence/frame_sequence.cpp render/sequence/paths.cpp render/sequence/pillars.cpp render/sequence/scene_probe.cpp
  render/sequence/facets.cpp render/sequence/render_scene.cpp render/sequence/procedural_lights.cpp render/sequence/waypoints.cpp)
add_kernels(render render/tiles/renderer)
target_link_libraries(render PUBLIC film forest rays scene_files)
# Fused products would make the pixels depend on the instruction set.
target_compile_options(render PRIVATE -ffp-contract=off -fno-math-errno)
