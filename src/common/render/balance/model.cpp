#include "common/render/balance/model.hpp"

#include "common/render/balance/features.hpp"
#include "common/render/layouts.hpp"
#include "common/text/errors.hpp"

namespace tessarun::render {

std::vector<double> Model::quantiles_for(const ViewFeatures& view_features) const {
  std::vector<double> quantiles{0, 1};
  for (const forest::Forest& axis : axes)
    quantiles.push_back(std::clamp(axis.predict(view_features.values()).front(), 0.0F, 1.0F));
  std::ranges::sort(quantiles);
  return quantiles;
}

std::vector<std::string> stored_feature_names() {
  std::vector<std::string> names(feature_names.begin(), feature_names.end());
  names.insert(names.end(), ViewFeatures::names.begin(), ViewFeatures::names.end());
  return names;
}

void write_model(const std::filesystem::path& path, const Model& model) {
  write_sealed(path, model_format, {}, [&](std::streambuf& file) {
    write_stored(file, stored_feature_names(), model.costs, model.axes);
  });
}

Model read_model(const std::filesystem::path& path) {
  Unsealed file = read_sealed(path, model_format);
  std::vector<std::string> names;
  Model model;
  read_stored(file, names, model.costs, model.axes);
  if (names != stored_feature_names()) {
    throw InputError(path, "this model was trained on other features; collect and train again");
  }
  const auto is_sound = [](const forest::Forest& axis) {
    return axis.is_sound(ViewFeatures::names.size());
  };
  if (!model.costs.is_sound(feature_count) || model.axes.size() != Model::axis_count ||
      !std::ranges::all_of(model.axes, is_sound)) {
    file.refuse_as_damaged();
  }
  return model;
}

}  // namespace tessarun::render
