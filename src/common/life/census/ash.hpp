#pragma once

#include <string>
#include <unordered_map>

#include "common/life/census/apgcode.hpp"

namespace tessarun::life::census {

/// How some cells behave when nothing else is near.
struct Behaviour {
  int period = 0;  ///< 0 if they did not come back within `generations_tried`.
  int generations_tried = 0;
  Cell shift;
  Shape envelope;                          ///< All cells that are alive in some phase.
  Box reach;                               ///< Of that.
  std::vector<std::uint32_t> populations;  ///< By phase, unless they are all the same.
  std::vector<std::string> objects;
};

/// Cells that lie too close together to be taken one object at a time.
struct Cluster {
  Cell corner;
  const Shape* cells = nullptr;  ///< From that corner, as is all of its behaviour.
  const Behaviour* behaviour = nullptr;
  bool is_periodic = false;
  Box reach;  ///< Of its envelope, or of its cells if it is not periodic.
};

/// Cuts ash into clusters, and remembers those that it has seen. What it remembers changes no
/// answer. For one thread.
class Separator {
 public:
  explicit Separator(const RulePair& rules) : rules_(rules), symmetries_(symmetries_of(rules[0])) {}

  /// Periodic clusters of one velocity never affect each other. Unless it `goes_on`, it returns
  /// soon after finding one that is not periodic. They are valid until the next call.
  [[nodiscard]] std::vector<Cluster> separate(const Shape& cells, int longest_period, bool goes_on);

 private:
  struct Hash {
    std::size_t operator()(const Shape& shape) const;
  };

  /// Normalises them.
  [[nodiscard]] Cluster cluster_of(Shape& cells);
  [[nodiscard]] Cluster joined(const std::vector<Cluster>& clusters,
                               const std::vector<std::size_t>& some);
  [[nodiscard]] std::vector<Cluster> nearby_cells_in(const Shape& cells);
  /// Returns whether they are all periodic now.
  bool complete_fragments(std::vector<Cluster>& clusters, bool goes_on);
  /// Returns whether there were any.
  bool join_neighbours(std::vector<Cluster>& clusters);

  RulePair rules_;
  std::vector<Orientation> symmetries_;
  int longest_period_ = 0;
  std::unordered_map<Shape, Behaviour, Hash> known_;
  std::size_t known_cells_ = 0;
};

/// The generations until two of these periodic clusters that may meet would have passed each other,
/// or 0 if none ever will.
[[nodiscard]] std::uint64_t time_to_next_encounter(const std::vector<Cluster>& clusters);

}  // namespace tessarun::life::census
