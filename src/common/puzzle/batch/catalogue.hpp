#pragma once

#include <array>
#include <vector>

#include "common/puzzle/batch/layout.hpp"
#include "common/puzzle/walker.hpp"

namespace tessarun::puzzle::batch {

/// What the batched search needs of a tree, whichever pieces are left. Not for a strip.
class Catalogue {
 public:
  struct KindFacts {
    bool interior;
    bool has_twin_slot;
  };

  struct Turn {
    int kind;
    bool is_twin;  ///< Whether the kind's second slot stands for it.
    int rank;      ///< Among its slot's turns in the same Group. The preferred one has 0.
    Word key;
    Word ring;
  };

  /// Cells that admit the same turns.
  struct Group {
    bool interior = false;
    int last_depth = 0;
    std::vector<Turn> turns;
  };

  /// The cell filled at one depth.
  struct CellFacts {
    int move_group;  ///< Of all cells with its rim.
    int fit_group;   ///< The same, unless hints narrow the cell.
    int row;
    int column;
    Field north;
    Field west;
    int frontier_words = 0;  ///< That it and the later cells use.
  };

  Catalogue(const Plan& plan, const Tree& tree);

  [[nodiscard]] int colour_bits() const { return colour_bits_; }
  [[nodiscard]] const std::vector<KindFacts>& kinds() const { return kinds_; }
  [[nodiscard]] const std::vector<Group>& move_groups() const { return move_groups_; }
  [[nodiscard]] const std::vector<Group>& fit_groups() const { return fit_groups_; }
  [[nodiscard]] const std::vector<CellFacts>& cells() const { return cells_; }

  /// Adds the open colours of `position`, which has `depth` pieces placed, to cleared words.
  void write_frontier(const Position& position, int depth, Word* frontier) const;

  /// Its south colours by column and then its east ones by row, numbered as in a Turn.
  [[nodiscard]] std::array<Colour, 2UL * max_side> open_colours(const Position& position) const;

 private:
  /// A row or column that has been begun and not finished.
  struct OpenLine {
    Field field;
    bool is_row;
    int index;
    bool along_frame;
  };

  void number_colours(const Puzzle& puzzle);
  void place_fields(const Tree& tree);
  void form_groups(const Plan& plan, const Tree& tree);
  template <class Admits>
  [[nodiscard]] Group group_of(RimPattern pattern, Admits admits) const;

  /// Colours along the frame and inside it never meet, so each sort is numbered from 0.
  std::array<std::array<Colour, 256>, 2> colour_number_{};
  Size size_;
  int colour_bits_ = 1;
  std::vector<KindFacts> kinds_;
  std::vector<std::vector<std::vector<Sides>>> turns_;  ///< By kind and slot.
  std::vector<Group> move_groups_;
  std::vector<Group> fit_groups_;
  std::vector<CellFacts> cells_;
  std::vector<std::vector<OpenLine>> open_lines_;
};

}  // namespace tessarun::puzzle::batch
