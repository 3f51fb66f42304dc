#pragma once

#include "common/render/kernel.hpp"
#include "common/render/set/director.hpp"
#include "master/checkpoint.hpp"
#include "master/driver.hpp"

namespace tessarun::master {

/// What `render run` and `render collect` film: the scene, the path and the lights.
class Shoot {
 public:
  [[nodiscard]] Options declare();

  void default_to_one_frame() { brief_.frames = std::max(brief_.frames, 1); }

  /// Throws InputError.
  void prepare(const Job& job);

  [[nodiscard]] MasterRole master_role() const {
    return dedicated_master_ ? MasterRole::dedicated : MasterRole::hurried;
  }
  [[nodiscard]] const render::Director& director() const { return *director_; }
  [[nodiscard]] render::Grid tiles() const { return {brief_.width, brief_.height}; }
  [[nodiscard]] image::Film film(image::Format format) const {
    return {format, brief_.width, brief_.height, brief_.frames_per_second};
  }
  [[nodiscard]] render::Kernel::Problem problem(image::Format format, Isa ray_isa) const {
    return {set_.scenery, director_->look(), film(format), ray_isa};
  }

  struct Opened {
    std::unique_ptr<Checkpoint> checkpoint;
    std::optional<Unsealed> saved;
  };

  /// The job's checkpoint, whose inputs are this shoot and then `more`. Throws InputError.
  [[nodiscard]] Opened open_checkpoint(const Job& job, SealedFormat format,
                                       const Checkpoint::Inputs& more) const;
  [[nodiscard]] std::string title() const;

 private:
  [[nodiscard]] Options path_options();
  [[nodiscard]] Options light_options();
  /// All that decides the pixels.
  [[nodiscard]] Bytes identity(render::Director::SwarmBy swarm_by) const;

  std::filesystem::path scene_;
  std::vector<std::string> excluded_;
  scene::Vector up_;
  render::Brief brief_;
  bool dedicated_master_ = false;
  render::Set set_;
  std::unique_ptr<render::Director> director_;
};

}  // namespace tessarun::master
