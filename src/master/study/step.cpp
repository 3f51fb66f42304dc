#include <algorithm>

#include "common/system/signals.hpp"
#include "common/text/errors.hpp"
#include "common/text/text.hpp"
#include "master/study/commands.hpp"
#include "master/study/execution.hpp"

namespace tessarun::master::study {
namespace {

class Stepper final : public Driver {
 public:
  Options declare() override {
    return {required(folder_option("folder", path_, "The -o of a `study run`")),
            required({"name", "RUN", "The name of the run's files", Option::Role::value,
                      [this](const std::string& text) { name_ = text; }})};
  }

  void prepare(const Job& /*job*/) override {
    study_ = Folder(path_).read_study();
    for (const Run& run : study_.runs_in_order()) {
      if (run.name() == name_) run_.emplace(run);
    }
    if (!run_) throw InputError(path_, "the study has no run " + quoted_word(name_));
  }

  Outcome run(const Job& job) override {
    const Folder folder(path_);
    Outcome outcome;
    outcome.has_own_time = false;
    outcome.summary = {{"run", run_->point.description()}};
    if (folder.has(*run_, Folder::Kind::record)) return outcome;
    if (!execute(study_, *run_, folder, study_.warm_ups, stop_signal_received, job.log)) {
      outcome.ending = Ending::signal;
    } else if (const auto failure = folder.note(*run_, Folder::Kind::failure)) {
      outcome.failures.push_back(*failure);
    }
    return outcome;
  }

 private:
  std::filesystem::path path_;
  std::string name_;
  Study study_;
  std::optional<Run> run_;
};

}  // namespace

std::unique_ptr<Driver> make_stepper() { return std::make_unique<Stepper>(); }

}  // namespace tessarun::master::study
