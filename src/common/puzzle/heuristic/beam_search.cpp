// A beam search over all the cells. A board's score is its promise, as pairings.hpp reckons it,
// less a price for each mismatch. That takes the place of the colour quotas and the schedule of
// mismatches in Blackwood's and Verhaard's record searches: whole colours go early because they
// raise the promise, and mismatches come in when too few exact boards are left to fill the beam.
// Hinted pieces count as open edges from the start, so the beam saves sides for them.
//
// A cell's exact children are weighed first. They set a cutoff, which spares most parents the far
// longer list of their mismatched ones.

#include "common/puzzle/heuristic/beam_search.hpp"

#include <bit>
#include <cmath>

namespace tessarun::puzzle::heuristic {
namespace {

// In units of log promise, by yield on Eternity II. From 4 to 5 they do alike.
constexpr float mismatch_price = 4.5F;
// A mismatched child seldom gains within this of the best exact one.
constexpr float gain_margin = 1;
// Tells attempts apart.
constexpr double noise = 0.04;
constexpr std::size_t cutoff_sample = 2048;

int mismatches_between(const Sides& sides, const Sides& met) {
  int count = 0;
  for (int side = 0; side < 4; ++side)
    count += static_cast<int>(met[side] != sides[side] && met[side] != Pairings::unmet);
  return count;
}

}  // namespace

BeamSearch::BeamSearch(const OrientedPuzzle& oriented, std::size_t width, int most_mismatches,
                       KeyedRandom random)
    : oriented_(oriented),
      colours_(oriented.stocks.size()),
      width_(width),
      most_mismatches_(most_mismatches),
      states_(1),
      stocks_(oriented.stocks) {
  PieceSet& left = states_.front().left;
  for (int piece = 0; piece < oriented.size.cells(); ++piece) {
    jitters_.push_back(static_cast<float>(noise * random.unit()));
    left[piece / 64] |= std::uint64_t{1} << piece % 64;
  }
  for (const std::optional<Move>& move : oriented.fixed) {
    if (move) left[*move / 4 / 64] ^= std::uint64_t{1} << *move / 4 % 64;
  }
  for (const Sides& sides : oriented.sides) {
    Sides& repeats = repeats_.emplace_back();
    for (int side = 0; side < 4; ++side)
      repeats[side] =
          static_cast<Colour>(std::count(sides.begin(), sides.begin() + side, sides[side]));
  }
}

std::size_t BeamSearch::bytes_per_board(std::size_t colours) {
  return 2 * (sizeof(State) + colours * sizeof(Stock) + sizeof(Child)) + 16 * sizeof(Link);
}

const BeamSearch::Options& BeamSearch::options_for(RimPattern pattern) {
  const auto [entry, is_new] = options_.try_emplace(pattern);
  Options& options = entry->second;
  if (!is_new) return options;
  options.exact.resize(colours_ * colours_);
  options.by_north.resize(colours_);
  options.by_west.resize(colours_);
  for (std::size_t move = 0; move < oriented_.sides.size(); ++move) {
    const Sides& sides = oriented_.sides[move];
    // A symmetric piece's like turns would fill the beam with copies.
    const auto first_turn = oriented_.sides.begin() + static_cast<std::ptrdiff_t>(move / 4 * 4);
    if (rim_of(sides) != pattern || std::count(first_turn, first_turn + move % 4, sides) > 0)
      continue;
    options.exact[sides[north] * colours_ + sides[west]].push_back(static_cast<Move>(move));
    for (MoveSet* set :
         {&options.by_north[sides[north]], &options.by_west[sides[west]], &options.all})
      (*set)[move % 4][move / 4 / 64] |= std::uint64_t{1} << move / 4 % 64;
  }
  return options;
}

std::uint64_t BeamSearch::advance() {
  const int cell = oriented_.order[depth_++];
  site_ = {.row = cell / oriented_.size.width,
           .column = cell % oriented_.size.width,
           .east = oriented_.hinted_beside(cell, east),
           .south = oriented_.hinted_beside(cell, south)};
  if (const std::optional<Move>& hint = oriented_.fixed[cell]) {
    pass_hint(*hint);
    return 1;
  }
  children_.clear();
  cutoff_ = largest_gain_ = -HUGE_VALF;
  weighed_ = 0;
  const Options& options = options_for(oriented_.size.rim_at(cell));
  offer_matches(options);
  if (most_mismatches_ > 0)
    offer_mismatches(options, children_.empty() || depth_ + 2 > oriented_.order.size());
  adopt();
  return weighed_ + 1;
}

// Its neighbours pay for any mismatch with it.
void BeamSearch::pass_hint(Move move) {
  std::vector<Link> links;
  for (State& state : states_) {
    state.souths[site_.column] = oriented_.sides[move][south];
    state.easts[site_.row] = oriented_.sides[move][east];
    links.push_back({static_cast<std::uint32_t>(links.size()) % widest_beam, move % 1024U});
  }
  lineage_.add(std::move(links));
}

// As Pairings::place(), but it changes nothing, and so misses how a mismatch bears on the same
// colour elsewhere in the piece. adopt() makes up for that.
inline void BeamSearch::offer(std::uint32_t parent, Move move) {
  const State& state = states_[parent];
  const Stock* const stocks = &stocks_[parent * colours_];
  const Sides& sides = oriented_.sides[move];
  const Sides met = site_.met_by(state);
  float gain = jitters_[move / 4];
  int mismatches = 0;
  for (int side = 0; side < 4; ++side) {
    const Stock stock = stocks[sides[side]];
    gain += pairings_.of_taking(stock.sides - repeats_[move][side]);
    if (met[side] == sides[side]) continue;
    if (met[side] == Pairings::unmet) {
      const int spare =
          stock.spare - 2 * static_cast<int>(side == south && sides[east] == sides[south]);
      gain += pairings_.of_spare(spare, spare - 2);
    } else {
      const int wanted = stocks[met[side]].spare;
      gain +=
          pairings_.of_spare(stock.spare, stock.spare - 1) + pairings_.of_spare(wanted, wanted + 1);
      ++mismatches;
    }
  }
  ++weighed_;
  largest_gain_ = std::max(largest_gain_, gain);
  const float score = state.score + gain - mismatch_price * static_cast<float>(mismatches);
  if (score <= cutoff_ || state.mismatches + mismatches > most_mismatches_) return;
  children_.push_back({score, {parent % widest_beam, move % 1024U}});
  if (children_.size() == 2 * width_) trim();
}

void BeamSearch::offer_matches(const Options& options) {
  for (std::uint32_t parent = 0; parent < states_.size(); ++parent) {
    const State& state = states_[parent];
    for (const Move move :
         options.exact[state.souths[site_.column] * colours_ + state.easts[site_.row]]) {
      if ((state.left[move / 4 / 64] >> move / 4 % 64 & 1U) != 0) offer(parent, move);
    }
  }
  trim();
}

void BeamSearch::offer_mismatches(const Options& options, bool any_number) {
  for (std::uint32_t parent = 0; parent < states_.size(); ++parent) {
    const State& state = states_[parent];
    if (state.score + largest_gain_ - gain_margin - mismatch_price < cutoff_) continue;
    const MoveSet& above = options.by_north[state.souths[site_.column]];
    const MoveSet& beside = options.by_west[state.easts[site_.row]];
    for (unsigned index = 0; index < 4 * state.left.size(); ++index) {
      const unsigned turns = index % 4;
      const unsigned word = index / 4;
      const std::uint64_t near =
          any_number ? options.all[turns][word] : above[turns][word] | beside[turns][word];
      for (std::uint64_t bits =
               near & ~(above[turns][word] & beside[turns][word]) & state.left[word];
           bits != 0; bits &= bits - 1) {
        offer(parent, static_cast<Move>(4 * (64 * word + std::countr_zero(bits)) + turns));
      }
    }
  }
  trim();
}

// A sample gives the cutoff, so that the children keep their order and adopt() reads the parents
// from first to last. It is set a little high, and what is still too much goes from the end.
void BeamSearch::trim() {
  if (children_.size() <= width_) return;
  const std::size_t stride = (children_.size() / cutoff_sample) | 1U;
  sample_.clear();
  for (std::size_t index = 0; index < children_.size(); index += stride)
    sample_.push_back(children_[index].score);
  const double share = (stride == 1 ? 1 : 0.97) * static_cast<double>(width_) /
                       static_cast<double>(children_.size());
  const auto last = sample_.begin() +
                    static_cast<std::ptrdiff_t>(share * static_cast<double>(sample_.size() - 1));
  std::ranges::nth_element(sample_, last, std::greater{});
  cutoff_ = *last;
  // Those that tie with the cutoff may be most, and must not crowd out the better ones.
  const auto better = static_cast<std::size_t>(std::ranges::count_if(
      children_, [this](const Child& child) { return child.score > cutoff_; }));
  std::size_t ties = width_ - std::min(better, width_);
  std::size_t kept = 0;
  for (const Child child : children_) {
    const bool takes_tie = child.score == cutoff_ && ties > 0;
    ties -= static_cast<std::size_t>(takes_tie);
    children_[kept] = child;
    kept += static_cast<std::size_t>(child.score > cutoff_) + static_cast<std::size_t>(takes_tie);
  }
  children_.resize(std::min(kept, width_));
}

void BeamSearch::adopt() {
  next_states_.resize(children_.size());
  next_stocks_.resize(children_.size() * colours_);
  std::vector<Link> links(children_.size());
  for (std::size_t index = 0; index < children_.size(); ++index) {
    const Link link = links[index] = children_[index].link;
    const unsigned piece = link.move / 4U;
    const Sides& sides = oriented_.sides[link.move];
    const Sides met = site_.met_by(states_[link.parent]);
    const int mismatches = mismatches_between(sides, met);
    Stock* const stocks = &next_stocks_[index * colours_];
    std::copy_n(&stocks_[link.parent * colours_], colours_, stocks);
    State& state = next_states_[index] = states_[link.parent];
    state.left[piece / 64] ^= std::uint64_t{1} << piece % 64;
    state.souths[site_.column] = sides[south];
    state.easts[site_.row] = sides[east];
    state.score += pairings_.place(stocks, sides, met) + jitters_[piece] -
                   mismatch_price * static_cast<float>(mismatches);
    state.mismatches += mismatches;
  }
  states_.swap(next_states_);
  stocks_.swap(next_stocks_);
  lineage_.add(std::move(links));
}

std::optional<std::vector<Move>> BeamSearch::best() const {
  if (states_.empty()) return std::nullopt;
  return lineage_.path_to(std::ranges::min_element(states_, {}, &State::mismatches) -
                          states_.begin());
}

}  // namespace tessarun::puzzle::heuristic
