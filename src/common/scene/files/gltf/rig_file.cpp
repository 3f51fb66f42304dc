#include <fmt/format.h>

#include <map>

#include "common/scene/files/formats.hpp"
#include "common/scene/files/gltf/nodes.hpp"
#include "common/text/errors.hpp"
#include "common/text/text.hpp"

namespace tessarun::scene {
namespace gltf {
namespace {

// Over all channels, which can share one accessor and so ask for more than the file holds.
constexpr std::size_t most_keys = 20'000'000;

const std::map<std::string, Channel::Property> properties{
    {"translation", Channel::Property::translation},
    {"rotation", Channel::Property::rotation},
    {"scale", Channel::Property::scale}};
const std::map<std::string, Channel::Interpolation> interpolations{
    {"STEP", Channel::Interpolation::step},
    {"LINEAR", Channel::Interpolation::linear},
    {"CUBICSPLINE", Channel::Interpolation::cubic}};

class RigReader {
 public:
  explicit RigReader(const std::filesystem::path& path) : path_(path), document_(path) {
    rig_.side_files = document_.side_files();
    document_.unfold_animated_nodes();
    for (const PlacedNode& placed : placed_nodes(document_)) {
      const spec::Node& node = document_.model().nodes[placed.index];
      places_.emplace(placed.index, rig_.nodes.size());
      if (node.camera != -1) add_viewpoint(node);
      rig_.nodes.push_back(
          {placed.parent, local_transform(document_, node), pose_of(document_, node)});
    }
  }

  Rig with_animation(const std::string& wanted) && {
    std::vector<std::string> names;
    for (const spec::Animation& animation : document_.model().animations) {
      names.push_back(animation.name.empty() ? std::to_string(names.size()) : animation.name);
      if (!wanted.empty() && wanted != names.back()) continue;
      for (const spec::Animation::Channel& channel : animation.channels)
        add_channel(animation, channel);
    }
    if (!wanted.empty() && std::ranges::count(names, wanted) == 0) {
      throw InputError(path_, fmt::format("there is no animation {}; it has {}",
                                          quoted_word(wanted), some_of(names)));
    }
    return std::move(rig_);
  }

 private:
  void add_viewpoint(const spec::Node& node) {
    const Value& camera = document_.item(document_.model().cameras, node.camera, "camera");
    if (member(camera, "type") != "perspective") return;
    const double degrees =
        number_or(member(member(camera, "perspective"), "yfov"), 0) * 180 / std::numbers::pi;
    if (degrees <= 0 || degrees >= 180) document_.refuse("a camera's yfov is not between 0 and pi");
    const std::string name = node.name.empty() ? text_or(member(camera, "name")) : node.name;
    rig_.viewpoints.push_back(
        {name.empty() ? std::to_string(node.camera) : name, rig_.nodes.size(), degrees});
  }

  void add_channel(const spec::Animation& animation, const spec::Animation::Channel& source) {
    const auto property = properties.find(source.path);
    if (property == properties.end()) return;
    const auto& sampler = document_.item(animation.samplers, source.sampler, "animation sampler");
    const auto interpolation = interpolations.find(sampler.interpolation);
    if (interpolation == interpolations.end())
      document_.refuse(quoted_word(sampler.interpolation) + " is no interpolation");
    const auto [first, end] = places_.equal_range(source.node);
    for (auto place = first; place != end; ++place) {
      read_keys(sampler, rig_.channels.emplace_back(
                             Channel{place->second, property->second, interpolation->second}));
    }
  }

  void read_keys(const spec::Animation::Sampler& sampler, Channel& channel) {
    const int width = channel.property == Channel::Property::rotation ? 4 : 3;
    const Accessor times(document_, sampler.input, 1);
    const Accessor values(document_, sampler.output, width);
    if (times.size() == 0 ||
        values.size() !=
            times.size() * (channel.interpolation == Channel::Interpolation::cubic ? 3 : 1)) {
      document_.refuse("an animation's times and values differ in number");
    }
    if ((keys_ += values.size()) > most_keys)
      document_.refuse("the animations have over 20 million keys");
    for (std::size_t key = 0; key < times.size(); ++key) channel.times.push_back(times.number(key));
    if (!std::ranges::is_sorted(channel.times))
      document_.refuse("an animation's times run backwards");
    channel.values.resize(values.size());
    for (std::size_t key = 0; key < values.size(); ++key) {
      for (int part = 0; part < width; ++part) channel.values[key][part] = values.number(key, part);
    }
  }

  std::filesystem::path path_;
  Document document_;
  std::multimap<int, std::size_t> places_;  ///< From a node of the file to the rig's.
  std::size_t keys_ = 0;
  Rig rig_;
};

}  // namespace
}  // namespace gltf

Rig read_gltf_rig(const std::filesystem::path& path, const std::string& animation) {
  return gltf::RigReader(path).with_animation(animation);
}

}  // namespace tessarun::scene
