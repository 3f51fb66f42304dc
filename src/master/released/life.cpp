#include "common/life/setup.hpp"
#include "common/life/soup.hpp"
#include "master/life/saved_run.hpp"
#include "master/released/inputs.hpp"

namespace tessarun::master::released {

bool took_late_cxrle(const std::filesystem::path& checkpoint) {
  if (!is_regular_file(checkpoint)) return false;
  const auto fields = read_sealed(checkpoint, life_checkpoint_format).fields;
  return !fields ||
         std::ranges::count(*fields, late_cxrle_field, &NamedFields::value_type::first) > 0;
}

bool took_b0_literally(const std::filesystem::path& checkpoint) {
  if (!is_regular_file(checkpoint)) return false;
  const auto fields = read_sealed(checkpoint, life_checkpoint_format).fields;
  return !fields || std::ranges::count(*fields, b0_field, &NamedFields::value_type::first) == 0;
}

Bytes life_inputs(const life::Setup& setup, const life::Soup& soup, const life::Box& live,
                  std::uint32_t text_checksum) {
  const life::Grid& grid = setup.grid;
  const std::optional<life::Totals> totals = setup.rule.totals();
  if (!totals || grid.is_twisted()) return {};
  return class_head + stored_bytes(totals->birth, totals->survival) + class_head + class_head +
         stored_bytes(grid.x.edge, grid.x.size, grid.y.edge, grid.y.size) + class_head +
         stored_bytes(soup.box, soup.density, soup.seed) + stored_bytes(live, text_checksum);
}

}  // namespace tessarun::master::released
