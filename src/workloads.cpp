#include "workloads.hpp"

#include "common/puzzle/estimator.hpp"
#include "common/puzzle/planner.hpp"
#include "master/life/census/saved_census.hpp"
#include "master/life/commands.hpp"
#include "master/life/saved_run.hpp"
#include "master/puzzle/commands.hpp"
#include "master/puzzle/saved_search.hpp"
#include "master/puzzle/saved_solve.hpp"
#include "master/study/commands.hpp"
#include "worker/life/inspection.hpp"
#include "worker/life/requests.hpp"
#include "worker/serve.hpp"

#ifdef TESSARUN_HAS_SCENES
#include "master/radiosity/annual.hpp"
#include "master/radiosity/saved_bake.hpp"
#include "master/radiosity/solve.hpp"
#include "worker/radiosity/bounce_team.hpp"
#endif

#ifdef TESSARUN_HAS_RENDERING
#include "common/render/kernel.hpp"
#include "master/render/commands.hpp"
#include "master/resume/farm_driver.hpp"
#endif

namespace tessarun {
namespace {

template <class... Kernels>
void serve_in_turn(const worker::Context& context) {
  (worker::serve<Kernels>(context), ...);
}

}  // namespace

std::vector<master::StoredKind> stored_kinds() {
  std::vector<master::StoredKind> kinds{{master::solve_checkpoint_format, master::describe_solve},
                                        {master::search_checkpoint_format, master::describe_search},
                                        {master::life_checkpoint_format, master::describe_life_run},
                                        {master::census_checkpoint_format, master::describe_census},
                                        {master::farm_checkpoint_format}};
#ifdef TESSARUN_HAS_SCENES
  kinds.push_back({master::radiosity_checkpoint_format, master::describe_bake});
  kinds.push_back({master::year_checkpoint_format, master::describe_year});
#endif
#ifdef TESSARUN_HAS_RENDERING
  std::ranges::copy(master::render_stored_kinds(), std::back_inserter(kinds));
#endif
  return kinds;
}

std::vector<master::Workload> workloads() {
  return {
      {"puzzle solve", "Count or list all solutions of an edge-matching puzzle",
       "  mpirun -n 2 tessarun puzzle solve configs/puzzle-small.txt\n"
       "  tessarun puzzle solve pieces.txt --solutions all.jsonl --picture first.svg\n"
       "  tessarun puzzle solve pieces.txt --checkpoint search.ckpt --time-limit 1:00:00\n"
       "  tessarun puzzle solve pieces.txt --schedule on-demand --cut-level 8 --json",
       master::make_puzzle_solver, serve_in_turn<puzzle::Planner, puzzle::Kernel>},
      {"puzzle generate", "Make a solvable puzzle",
       "  tessarun puzzle generate --size 7x7 --colours 8 --seed 3 -o pieces.txt\n"
       "  tessarun puzzle generate --size 16x16 --colours 22 --frame-colours 5 -o e.txt --solution "
       "e.jsonl",
       master::make_puzzle_generator},
      {"puzzle estimate", "Predict the nodes, solutions and time of a solve",
       "  tessarun puzzle estimate configs/puzzle-large.txt --cores 256",
       master::make_puzzle_estimator, worker::serve<puzzle::Estimator>},
      {"puzzle levels", "Count the tasks at each cut level",
       "  tessarun puzzle levels configs/puzzle-small.txt", master::make_level_counter},
      {"puzzle search", "Look for a board with few mismatches, where a solve would never end",
       "  tessarun puzzle search pieces.txt --time-limit 10:00 -o best.jsonl\n"
       "  tessarun puzzle search e2.txt --edge-order swne --hints hints.csv --mandatory-only -o "
       "best.jsonl",
       master::make_puzzle_searcher, worker::serve<puzzle::heuristic::HeuristicSearch>},
      {"puzzle verify", "Check and score boards against their pieces",
       "  tessarun puzzle verify pieces.txt best.jsonl", master::make_board_verifier},
      {"puzzle show", "Show a board in the terminal, as SVG and as a viewer link",
       "  tessarun puzzle show best.jsonl -o best.svg\n  tessarun puzzle show solutions_07x06.txt "
       "--pieces pieces_07x06.txt",
       master::make_board_shower},
      {"life run", "Run the Game of Life, or any rule like it",
       "  mpirun -n 2 tessarun life run --size 16384x16384 --boundary torus --random 0.5 "
       "--generations 1000\n"
       "  tessarun life run configs/acorn.rle --generations 5206 -o end.rle --gif acorn.gif\n"
       "  tessarun life run pattern.rle --rule B36/S23 --size 500x300 --population-csv counts.csv\n"
       "  tessarun life run --size 2000x2000 --kernel reference --threading openmp --json",
       master::make_life_runner, worker::serve_life, worker::inspect_file},
      {"life play", "Animate the Game of Life in the terminal",
       "  tessarun life play configs/acorn.rle\n"
       "  tessarun life play --size 400x200 --boundary torus --rule B3678/S34678",
       master::make_life_player, worker::serve_life, worker::inspect_file},
      {"life census", "Run random soups until they settle, and count what they leave",
       "  mpirun -n 2 tessarun life census --soups 100000 -o census.html -o census.csv\n"
       "  tessarun life census --soup 4711 -o soup.rle\n"
       "  tessarun life census --soups 100 --size 256x256 --boundary torus --random 0.1,0.3,0.5 "
       "--density-csv decay.csv\n"
       "  tessarun life census configs/acorn.rle",
       master::make_census_taker, worker::serve<life::census::Kernel>},
#ifdef TESSARUN_HAS_SCENES
      {"radiosity solve", "Bake the diffuse light of a scene into a mesh",
       "  mpirun -n 2 tessarun radiosity solve configs/room.obj -o room.html\n"
       "  tessarun radiosity solve scene.glb --quality high -o lit.ply -o lit.glb -o view.png\n"
       "  tessarun radiosity solve house.obj --up z --sky 10000 --sensors desks.pts --exclude "
       "tree\n"
       "  tessarun radiosity solve school.obj --sky-model overcast --grid floor --report "
       "factor.html\n"
       "  tessarun radiosity solve office.obj --luminaires lamps.csv --grid floor --report lux.png",
       master::make_radiosity_solver, worker::serve_radiosity},
      {"radiosity annual", "Measure a year of daylight: autonomy, useful daylight, sDA and ASE",
       "  tessarun radiosity annual --config configs/daylight-year.toml -o year.html\n"
       "  mpirun -n 8 tessarun radiosity annual school.glb --weather city.epw --north 20 --grid "
       "floor -o year.png",
       master::make_annual_solver, worker::serve<radiosity::YearKernel>},
#endif
#ifdef TESSARUN_HAS_RENDERING
      {"render run", "Film a lit scene, splitting each frame's screen over the ranks",
       "  mpirun -n 2 tessarun render run builtin:pillars --path fly --frames 90 -o frames\n"
       "  tessarun render run room.ply --path walk.csv --samples 4 --size 640x360 -o walk.gif\n"
       "  tessarun render run scene.glb --shadows -o - | ffmpeg -i - film.mp4\n"
       "  tessarun render run scene.obj --camera 0,2,9,0,1,0 --size 16000x9000 -o poster.png",
       master::make_renderer, worker::serve<render::Kernel>},
      {"render collect", "Record what each tile of a film costs",
       "  mpirun -n 2 tessarun render collect builtin:pillars --path fly --frames 90 -o fly.costs",
       master::make_cost_collector, worker::serve<render::Kernel>},
      {"render train", "Train the forests that predict the split",
       "  tessarun render train fly.costs orbit.costs -o pillars.model",
       master::make_model_trainer},
      {"render compare", "Replay recorded costs under every split",
       "  tessarun render compare other.costs --model pillars.model --workers 16 -o splits.html",
       master::make_split_comparer},
#endif
      {"study run", "Time a command over ranks, threads and flags, and report how it scales",
       "  tessarun study run --ranks 1,2,4 -o scaling -- puzzle solve configs/puzzle-small.txt\n"
       "  tessarun study run --config configs/studies/life-halo-depth.toml -o halos\n"
       "  tessarun study run --launcher slurm --nodes 1,2,4 --ranks-per-node 32 --exclusive -o big "
       "-- ...\n"
       "  tessarun study run --launcher simulate --ranks 16,256 -o weak -- life run --size "
       "'4096x{1024*cores}'",
       [] { return master::study::make_runner(workloads); }},
      {"study report", "Write a study's table and page from its runs so far",
       "  tessarun study report scaling", master::study::make_reporter},
      {"study step", "Do one run of a study, as its Slurm jobs do",
       "  tessarun study step scaling 4x1-0a1b2c3d-1", master::study::make_stepper},
      {"checkpoint show", "Say what a checkpoint, model or cost recording holds",
       "  tessarun checkpoint show search.ckpt",
       [] { return master::make_file_shower(stored_kinds()); }},
  };
}

}  // namespace tessarun
