add_library(master STATIC
  app/driver.cpp app/master.cpp app/stop_reason.cpp app/version.cpp
  launch/checks.cpp launch/worker_map.cpp
  outputs/claim.cpp outputs/file_series.cpp outputs/growing_file.cpp outputs/outputs.cpp
  report/batch_log.cpp report/progress.cpp report/run_record.cpp report/trace.cpp
  resume/checkpoint.cpp resume/farm_driver.cpp resume/identity.cpp resume/resumable.cpp resume/show.cpp
  released/rules.cpp
  cli/command_line.cpp cli/common_options.cpp cli/config_file.cpp cli/misspellings.cpp cli/option.cpp cli/settings.cpp
  farm/dispatcher.cpp farm/figures.cpp farm/ledger.cpp farm/scheduler.cpp)
target_link_libraries(master PUBLIC worker PRIVATE CLI11::CLI11 tomlplusplus::tomlplusplus)

add_library(puzzle_driver STATIC
  puzzle/estimate.cpp puzzle/generate.cpp puzzle/input.cpp puzzle/levels.cpp puzzle/saved_search.cpp
  puzzle/saved_solve.cpp puzzle/search.cpp puzzle/solve.cpp puzzle/verify.cpp released/puzzle.cpp)
target_link_libraries(puzzle_driver PUBLIC master puzzle)

add_library(life_driver STATIC
  life/board.cpp life/course.cpp life/pilot.cpp life/play.cpp life/recorder.cpp life/report.cpp
  life/run.cpp life/saved_run.cpp life/start.cpp life/terminal.cpp released/life.cpp)
target_link_libraries(life_driver PUBLIC master life_worker image)

add_library(census_driver STATIC life/census/census.cpp life/census/plan.cpp life/census/report.cpp)
target_link_libraries(census_driver PUBLIC master census PRIVATE page)
embed_text(census_driver census_html life/census/page/census.html)
embed_text(census_driver census_js life/census/page/census.js)

add_library(study STATIC
  study/analysis.cpp study/options.cpp study/command.cpp study/execution.cpp study/folder.cpp
  study/launchers.cpp study/page.cpp study/record.cpp study/report.cpp study/run.cpp study/slurm.cpp
  study/step.cpp study/study.cpp study/sweep.cpp study/table.cpp)
target_link_libraries(study PUBLIC master PRIVATE page nlohmann_json::nlohmann_json)
embed_text(study study_html study/page/study.html)
embed_text(study study_js study/page/study.js)
embed_text(study study_scaling_js study/page/scaling.js)
embed_text(study study_timeline_js study/page/timeline.js)

if(has_scenes)
  add_library(radiosity_driver STATIC
    radiosity/annual.cpp radiosity/bounce_team.cpp radiosity/grid_report.cpp radiosity/options.cpp
    radiosity/passes.cpp
    radiosity/plan_report.cpp radiosity/report.cpp radiosity/saved_bake.cpp radiosity/sky_options.cpp
    radiosity/solve.cpp radiosity/subject.cpp radiosity/year_report.cpp released/radiosity.cpp)
  target_link_libraries(radiosity_driver PUBLIC master lighting_design radiosity_worker scene_files scene_exports
    PRIVATE page)
  embed_text(radiosity_driver plans_html radiosity/page/plans.html)
endif()

if(has_rendering)
  add_library(render_driver STATIC
    render/collect.cpp render/compare.cpp render/comparison_page.cpp render/frame_loop.cpp
    render/frame_times.cpp render/frame_writer.cpp render/frames_in_flight.cpp
    render/rounds.cpp render/run.cpp render/input.cpp
    render/stored_kinds.cpp render/train.cpp released/render.cpp)
  target_link_libraries(render_driver PUBLIC master render PRIVATE page)
  embed_text(render_driver comparison_html render/page/comparison.html)
  embed_text(render_driver comparison_js render/page/comparison.js)
endif()

set(commit unknown)
set(head_log ${PROJECT_SOURCE_DIR}/.git/logs/HEAD)
find_package(Git QUIET)
if(Git_FOUND AND EXISTS ${head_log})
  execute_process(COMMAND ${GIT_EXECUTABLE} rev-parse --short=12 HEAD
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE head OUTPUT_STRIP_TRAILING_WHITESPACE
    RESULT_VARIABLE failed ERROR_QUIET)
  if(NOT failed)
    set(commit ${head})
  endif()
  # The log grows whenever HEAD moves, which makes CMake ask again.
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${head_log})
endif()
set_source_files_properties(app/version.cpp PROPERTIES COMPILE_DEFINITIONS
  "TESSARUN_VERSION=\"${PROJECT_VERSION}\";TESSARUN_COMMIT=\"${commit}\"")
