// Each step is a Jacobi iteration on the unshot light: it is averaged up the element trees by area,
// and each gatherer takes the mean over its links. Every few steps, a minimal-residual stride
// removes the slowest mode. It ends once little is unshot for each surface's own light, unless that
// is nearly black. Only the change is carried, so the noise of the links scales with it, and dies
// away as the passes converge.
//
// Ranks pool what their gatherers shoot, and their sums chunk by chunk. Each then adds those up in
// the same order, so all take the same strides and stop at the same step.
//
// Invariant: `unshot` is the reflected light that has not yet been passed on over the links.

#include "common/radiosity/bounces.hpp"

#include "common/math/weighted_mean.hpp"

namespace tessarun::radiosity {
namespace {

// After a few plain steps, what is left is mostly the slowest mode, which one long stride removes.
constexpr int steps_per_stride = 4;
constexpr float longest_stride = 200;

Quad magnitudes(Quad value) {
  using Words = std::uint32_t __attribute__((vector_size(16)));
  return std::bit_cast<Quad>(std::bit_cast<Words>(value) & 0x7fffffff);
}

class Iteration {
 public:
  Iteration(const Bounces& bounces, Threads& threads, const Bounces::Pool& pool)
      : bounces_(bounces),
        threads_(threads),
        pool_(pool),
        flows_(bounces.gatherers.size()),
        volleys_(Threads::chunks_in(bounces.elements.size())),
        shot_(bounces.linked_elements + 1) {}

  void start() {
    fill(volleys_, [this](std::size_t begin, std::size_t end, Volley& volley) {
      for (std::size_t index = begin; index < end; ++index) {
        const Impulse& impulse = bounces_.impulses[index];
        flows_[index] = {.reflected = quad_of(impulse.reflected),
                         .unshot = quad_of(impulse.change)};
        volley.shots[index - begin] = ShortRgb::of(flows_[index].unshot);
      }
    });
  }

  /// Returns the unshot light's share of each surface's own light, as a root mean square, so that a
  /// small, dim room is not lost among large, bright ones.
  double take_step(bool is_stride) {
    shoot();
    const Quad stride = is_stride ? best_stride() : Quad{} + 1;
    fill(volleys_, [&](std::size_t begin, std::size_t end, Volley& volley) {
      if (!is_stride) gather(begin, end);
      absorb(begin, end, stride, volley);
    });
    WeightedMean<double> squares;
    for (const Volley& volley : volleys_) squares += volley.squares;
    return std::sqrt(squares.value());
  }

  /// Returns Result::share_gained.
  double finish(std::span<Rgb> gains) {
    return mean_of<double>([&](std::size_t index) -> WeightedMean<double> {
      const auto& [reflectance, importance] = bounces_.gatherers[index];
      gains[index] = rgb_of(flows_[index].gained);
      const float level =
          std::abs(sum(rgb_of(flows_[index].reflected))) + bounces_.impulses[index].dark;
      return {importance * std::clamp(dot(gains[index], reflectance) / level, -1.0F, 1.0F),
              importance};
    });
  }

 private:
  struct Flow {
    Quad reflected{};
    Quad unshot{};
    Quad arriving{};
    Quad gained{};
  };

  /// What a chunk of gatherers has yet to shoot. The rounding is far below the noise of the links.
  struct Volley {
    WeightedMean<double> squares;
    std::array<ShortRgb, Threads::chunk_size> shots;
  };

  /// Calls `work(begin, end, record)` for this rank's chunks, and pools the records.
  template <class Record>
  void fill(std::vector<Record>& records, const auto& work) {
    threads_.run_chunks(flows_.size(), [&](std::size_t begin, std::size_t end) {
      work(begin, end, records[bounces_.first_chunk + begin / Threads::chunk_size]);
    });
    if (!pool_) return;
    pool_({reinterpret_cast<std::uint8_t*>(records.data()), records.size() * sizeof(Record)},
          sizeof(Record));
  }

  /// Over all ranks' gatherers.
  template <class Value>
  Value mean_of(const auto& part_at) {
    std::vector<WeightedMean<Value>> parts(volleys_.size());
    fill(parts, [&](std::size_t begin, std::size_t end, WeightedMean<Value>& part) {
      WeightedMean<Value> mean;
      for (std::size_t index = begin; index < end; ++index) mean += part_at(index);
      part = mean;
    });
    WeightedMean<Value> mean;
    for (const WeightedMean<Value>& part : parts) mean += part;
    return mean.value();
  }

  /// no_element wraps round to the place before the first, which stays dark.
  ShortQuad& shot_of(ElementId element) { return shot_[ElementId{element + 1}]; }

  void shoot() {
    threads_.run_chunks(bounces_.elements.size(), [&](std::size_t begin, std::size_t end) {
      const Volley& volley = volleys_[begin / Threads::chunk_size];
      ShortQuad* const shot = &shot_of(0);
      for (const ElementId element : bounces_.elements.subspan(begin, end - begin))
        shot[element] = volley.shots[begin++ % Threads::chunk_size].quad();
    });
    ShortQuad* const shot = &shot_of(0);
    for (std::size_t index = bounces_.branches.size(); index-- > 0;) {
      const auto [parent, child, share] = bounces_.branches[index];
      shot[parent] =
          shortened(widened(shot[child]) * share + widened(shot[child + 1]) * (1 - share));
    }
  }

  Quad arriving_at(std::size_t index) {
    const auto& sources = bounces_.links[index].sources;
    std::array<Quad, 2> halves{};
    for (std::uint32_t link = 0; link < samples_per_group; ++link)
      halves[link % 2] += widened(shot_of(sources[link]));
    return (halves[0] + halves[1]) / float{samples_per_group};
  }

  void gather(std::size_t begin, std::size_t end) {
    for (std::size_t index = begin; index < end; ++index)
      flows_[index].arriving = arriving_at(index);
  }

  /// Gathers, and returns for each channel the multiple of the unshot light whose shooting leaves
  /// the least unshot.
  Quad best_stride() {
    const Quad stride = mean_of<Quad>([&](std::size_t index) -> WeightedMean<Quad> {
      auto& [reflected, unshot, arriving, gained] = flows_[index];
      const auto& [reflectance, importance] = bounces_.gatherers[index];
      arriving = arriving_at(index);
      const Quad returning = arriving * quad_of(reflectance);
      const Quad scale = 1 / ((reflected > 0 ? reflected : Quad{}) + magnitudes(unshot) +
                              magnitudes(returning) + bounces_.impulses[index].dark);
      const Quad lost = (unshot - returning) * scale;
      return {unshot * scale * lost * importance, lost * lost * importance};
    });
    return stride < 1 ? Quad{} + 1 : (stride < longest_stride ? stride : Quad{} + longest_stride);
  }

  void absorb(std::size_t begin, std::size_t end, Quad stride, Volley& volley) {
    WeightedMean<float> squares;
    for (std::size_t index = begin; index < end; ++index) {
      auto& [reflected, unshot, arriving, gained] = flows_[index];
      const auto& [reflectance, importance] = bounces_.gatherers[index];
      const Quad gain = arriving * stride;
      const Quad returning = gain * quad_of(reflectance);
      gained += gain;
      reflected += returning;
      unshot = unshot * (1 - stride) + returning;
      volley.shots[index - begin] = ShortRgb::of(unshot);

      // The sums over the channels of both, in the first two lanes.
      const Quad left = magnitudes(unshot);
      const Quad level = magnitudes(reflected) + left;
      Quad sums = __builtin_shufflevector(left, level, 0, 4, 1, 5) +
                  __builtin_shufflevector(left, level, 2, 6, 3, 7);
      sums += __builtin_shufflevector(sums, sums, 2, 3, 2, 3);
      const float share = sums[0] / (sums[1] + bounces_.impulses[index].dark);
      squares.add(share * share, importance);
    }
    volley.squares = {squares.total, squares.weights};
  }

  const Bounces& bounces_;
  Threads& threads_;
  const Bounces::Pool& pool_;
  std::vector<Flow> flows_;      ///< By gatherer of this rank.
  std::vector<Volley> volleys_;  ///< By chunk.
  std::vector<ShortQuad> shot_;
};

}  // namespace

Bounces::Result Bounces::follow(std::span<Rgb> gains, Threads& threads, const Pool& pool,
                                const std::function<void()>& await) const {
  Iteration iteration(*this, threads, pool);
  if (await) await();
  iteration.start();
  bool has_met_goal = false;
  for (int step = 1; step <= goal.most_steps && !has_met_goal; ++step)
    has_met_goal = iteration.take_step(step % steps_per_stride == 0) < goal.unshot;
  return {has_met_goal, iteration.finish(gains)};
}

}  // namespace tessarun::radiosity
