#pragma once

#include "common/life/hash/stepper.hpp"
#include "worker/life/sparse_engine.hpp"

namespace tessarun::worker {

/// HashLife. All the cells are on rank 0, so nothing here is collective but gather() and scatter().
/// It knows no edges, and counts no populations on its way.
class HashEngine final : public SparseEngine {
 public:
  explicit HashEngine(Site& site) : SparseEngine(site), store_(site.setup.memory_limit_bytes) {}

  /// Clears the cells, and keeps what it has learnt of the rule.
  void restart(std::uint64_t generation);
  [[nodiscard]] double bytes() const { return store_.bytes(); }

  /// In place of its cells. Throws CellsDoNotFit.
  void load(const life::Macrocell& file);
  [[nodiscard]] life::Macrocell macrocell() const { return macrocell_of(tree_, store_); }
  [[nodiscard]] double leaves() const { return leaves_of(tree_, store_); }

  Advance advance(const Goal& goal, const Watch& watch) override;
  [[nodiscard]] life::Box box_of(int rank) const override {
    return rank == 0 ? life::whole_plane : life::Box{};
  }
  void add(std::string_view batch) override;
  void clip(const life::Box& box) override;
  [[nodiscard]] life::CellSummary summary(life::Detail detail) override;
  [[nodiscard]] Samples sample(const life::View& view) override;

 private:
  static constexpr int first_exponent = 6;

  [[nodiscard]] life::Stamps stamps_in(const life::Box& box) override;
  /// Takes the tree that `make` returns. Throws CellsDoNotFit.
  void change(const std::function<life::Quadtree()>& make);

  enum class Attempt : std::uint8_t { done, interrupted, full };

  /// `carry_on` is asked on the main thread.
  Attempt attempt(int exponent, int threads, const std::function<bool()>& carry_on);
  /// Returns the generations, which are 0 if it pauses, or if it has chosen a shorter step.
  Advance step(int exponent, const std::function<bool()>& carry_on);
  [[nodiscard]] bool collect();
  void note_step(double seconds, int collections);

  life::NodeStore store_;
  life::Quadtree tree_;
  std::uint64_t generation_ = 0;
  life::SparseKernel kernel_ = life::sparse_kernel(site().context.isa);
  life::circuit::SweepPair sweeps_{};    ///< For even and odd generations.
  std::vector<life::NodeId> under_way_;  ///< As in life::stepped().

  int exponent_ = first_exponent;  ///< Of the longest step that it takes for now.
  int steps_of_that_length_ = 0;
  double seconds_of_shorter_step_ = 0;
};

}  // namespace tessarun::worker
