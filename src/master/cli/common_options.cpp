#include "master/cli/common_options.hpp"

namespace tessarun::master {

Options CommonOptions::declare() {
  return {
      flag_option("--json", json, "Print the run record, one JSON object, instead of the summary"),
      flag_option("-q,--quiet", quiet, "Log only warnings and errors"),
      input_option("--config", config, "TOML holding any of these flags; the command line wins"),
      integer_option("--threads", threads, 1, 4096,
                     "Threads per rank (default: fill the cores that the rank may use)"),
      choice_option("--isa", isa,
                    {{"auto", std::nullopt},
                     {"avx512", Isa::avx512},
                     {"avx2", Isa::avx2},
                     {"portable", Isa::portable}},
                    "The kernels' instruction set (default: each rank's best)"),
      integer_option("--seed", seed, 0, UINT64_MAX, "Fixes everything random (default: 1)"),
      folder_option("--output-dir", output_folder,
                    "Put the outputs there, under their own names; not a checkpoint or a trace"),
      with_role(output_option("--checkpoint", checkpoint,
                              "Save there, and resume from there if it exists"),
                Option::Role::checkpoint),
      seconds_option("--checkpoint-every", checkpoint_every_seconds,
                     "Time between saves (default: 30, or 100 times what a save takes)"),
      seconds_option("--time-limit", time_limit_seconds,
                     "Stop with exit code 75 after computing this long; also takes 1:30:00"),
      seconds_option(
          "--worker-timeout", worker_timeout_seconds,
          "Save and end the job if a rank is silent this long; 0 never does (default: 120)"),
      output_option("--trace", trace,
                    "Write each thread's tasks as Chrome trace JSON, for Perfetto", {".json"}),
      choice_option("--progress", progress,
                    {{"auto", ProgressStyle::automatic},
                     {"live", ProgressStyle::live},
                     {"plain", ProgressStyle::plain},
                     {"off", ProgressStyle::off}},
                    "One live line, or a plain one now and then (default: live on a terminal)"),
  };
}

Options FarmOptions::declare() {
  return {
      tuning(choice_option("--schedule", policy.schedule,
                           {{"static", Schedule::fixed_blocks},
                            {"on-demand", Schedule::on_demand},
                            {"split", Schedule::split}},
                           "How workers get their tasks (default: split)")),
      tuning(choice_option("--split-when", policy.split_when,
                           {{"idle", SplitWhen::idle}, {"low", SplitWhen::low}},
                           "Split once a worker is idle (default), or when the queue runs low")),
      tuning(integer_option("--tasks-per-message", policy.tasks_per_message, 1, 100'000,
                            "Tasks in each grant (default: many at first, one towards the end)")),
      tuning(flag_option("--dedicated-master", dedicated_master, "Rank 0 only schedules")),
  };
}

}  // namespace tessarun::master
