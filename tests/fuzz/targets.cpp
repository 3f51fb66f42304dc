#include "fuzz/targets.hpp"

#include <map>

#include "common/life/files/pattern_file.hpp"
#include "common/life/hash/quadtree.hpp"
#include "common/life/notation.hpp"
#include "common/puzzle/boards/board_file.hpp"
#include "common/puzzle/boards/output.hpp"
#include "common/puzzle/boards/verdict.hpp"
#include "common/puzzle/piece_file.hpp"
#include "common/radiosity/annual/year.hpp"
#include "common/radiosity/sensors.hpp"
#include "common/render/balance/model.hpp"
#include "common/render/sequence/paths.hpp"
#include "common/scene/files/scene_file.hpp"
#include "common/scene/luminaires/luminaire_files.hpp"
#include "common/scene/materials/image.hpp"
#include "common/store/checksum.hpp"
#include "common/store/crc.hpp"
#include "common/store/sealed_file.hpp"
#include "master/cli/common_options.hpp"
#include "master/cli/config_file.hpp"
#include "master/study/folder.hpp"
#include "workloads.hpp"

namespace tessarun::test {
namespace {

template <class... Readers>
int count_takers(const Readers&... readers) {
  const auto takes = [](const auto& reader) {
    try {
      reader();
      return 1;
    } catch (const InputError&) {
      return 0;
    }
  };
  return (takes(readers) + ...);
}

int feed_puzzle(std::string_view data, const Scratch& scratch) {
  static const puzzle::Puzzle pieces =
      puzzle::read_piece_file(source_path("tests/data/pieces-6x5.txt"));
  const std::string file = scratch.file("input", data);
  const auto use = [](puzzle::Board board) {
    static_cast<void>(text_picture(board));
    static_cast<void>(viewer_link(board));
    static_cast<void>(judge(board, pieces, {}));
    return true;
  };
  return count_takers([&] { return puzzle::read_piece_file(file); },
                      [&] { return read_hints(file, pieces, puzzle::clockwise_from_north, false); },
                      [&] { puzzle::read_boards(file, {&pieces}, use); });
}

int feed_pattern(std::string_view data, const Scratch& scratch) {
  return count_takers([file = scratch.file("input", data)] {
    const life::Pattern pattern = life::read_pattern(file);
    const life::Rule rule = life::parse_rule(pattern.rule);
    const life::Grid grid = life::parse_grid(pattern.rule);
    const std::string text = rule_text(rule) + grid_suffix(grid);
    if (life::parse_rule(text) != rule || life::parse_grid(text) != grid)
      throw std::logic_error("the rule does not read back");
    static_cast<void>(placement_of(pattern, grid));
    if (pattern.tree) {
      life::NodeStore store(1e9);
      if (live_box_of(tree_of(*pattern.tree, store), store) != pattern.live)
        throw std::logic_error("the tree lies elsewhere than the file's cells");
    }
    static_cast<void>(life::read_pattern(file, [&](life::Range run, life::Coord y) {
      if (!run.empty() && !pattern.live.contains({run, {y, y + 1}}))
        throw std::logic_error("a run lies outside the live box");
    }));
  });
}

int feed_weather(std::string_view data, const Scratch& scratch) {
  return count_takers([&] {
    const daylight::Weather weather = daylight::read_weather(scratch.file("input.epw", data));
    radiosity::Year year;
    add_weather(year, weather, {}, daylight::SunFormula::almanac, 0.2);
    if (!std::ranges::all_of(year.exitances, [](float value) { return value >= 0 && value < 1e9; }))
      throw std::logic_error("a patch of the sky has no sensible light");
  });
}

int feed_luminaire(std::string_view data, const Scratch& scratch) {
  static_cast<void>(scratch.file("a.ies", "TILT=NONE\n1 -1 1 2 1 1 2 1 1 0 1 1 9 0 90 0 1 1"));
  const auto read = [&](const char* name) {
    if (!std::isfinite(scene::read_photometry(scratch.file(name, data)).lumens()))
      throw std::logic_error("its flux is not finite");
  };
  // A table may name any file, and devices never end.
  const bool stays_in_folder = data.find_first_of("/\\") == std::string_view::npos;
  return count_takers([&] { read("input.ies"); }, [&] { read("input.ldt"); },
                      [&] {
                        return scene::read_luminaires(
                            scratch.file("input.csv", stays_in_folder ? data : ""), {0, 1, 0}, {},
                            {});
                      });
}

/// The material library follows a form feed.
int feed_obj(std::string_view data, const Scratch& scratch) {
  const std::size_t end = std::min(data.find('\f'), data.size());
  static_cast<void>(scratch.file("box.mtl", data.substr(std::min(end + 1, data.size()))));
  return count_takers(
      [&] { return scene::read_scene(scratch.file("box.obj", data.substr(0, end))); });
}

int feed_texture(std::string_view data, const Scratch& /*scratch*/) {
  return count_takers([&] {
    if (!scene::Image::can_decode(data)) throw InputError("left out");
    static_cast<void>(scene::Image(data, "input").mean());
  });
}

int feed_mesh(std::string_view data, const Scratch& scratch) {
  const std::string file = scratch.file(data.starts_with("ply") ? "mesh.ply" : "mesh.glb", data);
  return count_takers([&] {
    if (scene::read_lit_mesh(file)) return;
    static_cast<void>(scene::read_scene(file));
    static_cast<void>(scene::read_rig(file, "").duration());
  });
}

int feed_settings(std::string_view data, const Scratch& scratch) {
  const std::string file = scratch.file("study.json", data);
  const auto read_config = [&] {
    master::CommonOptions common;
    const master::Options options = common.declare();
    for (const master::ConfigEntry& entry : master::read_config_file(file, {"full"})) {
      const auto option = std::ranges::find(options, entry.key, &master::Option::key);
      if (option != options.end()) std::ranges::for_each(entry.values, option->set);
    }
  };
  return count_takers([&] { return radiosity::read_sensors(file); },
                      [&] { return render::read_waypoints(file).at(0.5); }, read_config,
                      [&] { return master::study::Folder(scratch.path()).read_study(); });
}

/// With the checksum put right, since otherwise nothing gets past it.
int feed_stored(std::string_view data, const Scratch& scratch) {
  Bytes sealed(data.substr(0, data.size() - std::min(data.size(), sizeof(std::uint64_t))));
  Crc crc;
  crc.add(sealed);
  const bool uses_crc = data.starts_with("TESSLIFE\3");
  const std::uint64_t checksum = uses_crc ? crc.length << 32 | crc.value : hash_of(sealed);
  sealed.append(reinterpret_cast<const char*>(&checksum), sizeof checksum);
  const std::string file = scratch.file("input", sealed);
  for (const master::StoredKind& kind : stored_kinds()) {
    if (!data.starts_with(kind.format.magic)) continue;
    return count_takers([&] {
      Unsealed unsealed = read_sealed(file, kind.format);
      master::Outcome outcome;
      if (kind.describe != nullptr) kind.describe(unsealed, outcome);
      if (kind.format.magic == render::model_format.magic)
        static_cast<void>(render::read_model(file).quantiles_for({}));
    });
  }
  return 0;
}

}  // namespace

int feed_readers(std::string_view sort, std::string_view data, const Scratch& scratch) {
  static const std::map<std::string_view, decltype(&feed_obj)> feeders{
      {"puzzle", feed_puzzle},   {"pattern", feed_pattern},   {"obj", feed_obj},
      {"mesh", feed_mesh},       {"settings", feed_settings}, {"stored", feed_stored},
      {"texture", feed_texture}, {"weather", feed_weather},   {"luminaire", feed_luminaire}};
  return feeders.at(sort)(data, scratch);
}

}  // namespace tessarun::test
