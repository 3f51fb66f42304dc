#include <bit>
#include <cstring>

#include "common/puzzle/batch/layout.hpp"
#include "common/puzzle/batch/list_step.hpp"
#include "common/puzzle/batch/step.hpp"

namespace tessarun::puzzle::batch {
namespace {

/// One state at a time, still without branches.
struct ScalarLanes : MemoryLookups<ScalarLanes> {
  using Vector = Word;
  using Mask = bool;
  static constexpr int width = 1;

  static Vector load(const Word* from) { return *from; }
  static void store(Vector value, Word* to) { *to = value; }
  static Vector splat(int value) { return static_cast<Word>(value); }
  static Vector gather(const Word* table, Vector index) { return table[index]; }
  static Vector moved(Vector bits, int from, int to) { return std::rotl(bits, to - from); }
  static Vector bit_index(Vector bit) { return static_cast<Word>(__builtin_ctz(bit)); }
  static Mask nonzero(Vector value) { return value != 0; }
  static Mask nonzero(Vector value, Mask /*always set*/) { return value != 0; }

  // By arithmetic, since compilers turn the conditional operator into a branch.
  static Vector where_equal(Vector value, int wanted, Vector yes, Vector no) {
    return no ^ ((yes ^ no) & -static_cast<Word>(value == splat(wanted)));
  }

  class Packer {
   public:
    explicit Packer(Mask keep) : keep_(keep) {}
    static Vector pack(Vector value) { return value; }
    [[nodiscard]] int count() const { return static_cast<int>(keep_); }

   private:
    Mask keep_;
  };
};

}  // namespace

Step portable_step(const Level& level) { return select_step<ScalarLanes>(level); }

ListStep portable_list_step(Sequel sequel) { return select_list_step<ScalarLanes>(sequel); }

}  // namespace tessarun::puzzle::batch
