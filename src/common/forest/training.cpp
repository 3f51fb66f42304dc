// Trains a random forest for regression (Breiman, 2001): each tree sees rows drawn with
// replacement, and each fork chooses among a random half of the features. XGBoost grows the trees,
// one to a booster so that none is boosted, on histograms of 64 bins. Each is then copied into the
// complete tree of forest.hpp, with a leaf that ended early repeated below.

#include "common/forest/forest.hpp"

#include <xgboost/c_api.h>

#include <cmath>
#include <memory>
#include <nlohmann/json.hpp>
#include <numeric>

#include "common/math/random.hpp"
#include "common/system/contract.hpp"

namespace tessarun::forest {
namespace {

using Handle = std::unique_ptr<void, int (*)(void*)>;

void check(int status) {
  if (status != 0) throw std::runtime_error(std::string("XGBoost failed: ") + XGBGetLastError());
}

/// One round from zero, with a full step and no penalty, makes each leaf the mean of its rows.
nlohmann::json grow_tree(DMatrixHandle matrix, const TrainingOptions& options, int seed) {
  BoosterHandle handle = nullptr;
  check(XGBoosterCreate(&matrix, 1, &handle));
  const Handle booster(handle, XGBoosterFree);
  const std::initializer_list<std::pair<const char*, std::string>> settings{
      {"objective", "reg:squarederror"},
      {"base_score", "0"},
      {"eta", "1"},
      {"lambda", "0"},
      {"tree_method", "hist"},
      {"max_bin", "64"},
      {"colsample_bynode", "0.5"},
      {"verbosity", "0"},
      {"max_depth", std::to_string(options.depth)},
      {"min_child_weight", std::to_string(options.smallest_leaf)},
      {"seed", std::to_string(seed)},
      {"nthread", std::to_string(options.threads)}};
  for (const auto& [name, value] : settings) check(XGBoosterSetParam(handle, name, value.c_str()));
  check(XGBoosterUpdateOneIter(handle, 0, matrix));
  bst_ulong count = 0;
  const char** texts = nullptr;
  check(XGBoosterDumpModelEx(handle, "", 1, "json", &count, &texts));
  return nlohmann::json::parse(texts[0]);
}

/// Copies a subtree to `node` of the last tree.
void copy_branch(const nlohmann::json& branch, std::size_t node, float unit, Trained& trained) {
  Forest& forest = trained.forest;
  const std::size_t width = std::size_t{1} << forest.depth;
  const std::size_t tree = forest.leaves.size() - width;
  if (node >= width) {
    forest.leaves[tree + node - width] = branch.at("leaf").get<float>() * unit;
    return;
  }
  if (branch.contains("leaf")) {
    for (const std::size_t child : {2 * node, 2 * node + 1})
      copy_branch(branch, child, unit, trained);
    return;
  }
  const auto feature =
      static_cast<std::uint32_t>(std::stoul(branch.at("split").get<std::string>().substr(1)));
  forest.forks[tree + node] = {feature, branch.at("split_condition").get<float>()};
  trained.importances[feature] += branch.at("gain").get<double>();
  for (const nlohmann::json& child : branch.at("children")) {
    copy_branch(child, 2 * node + (child.at("nodeid") == branch.at("yes") ? 0 : 1), unit, trained);
  }
}

}  // namespace

Trained train(const Examples& examples, const TrainingOptions& options) {
  const std::size_t count = examples.labels.size();
  TESSARUN_EXPECTS(count > 0 && examples.rows.size() == count * examples.feature_count);
  // XGBoost ignores gains under a millionth, so the labels are brought to a size of about 1000.
  float unit = 1e-30F;
  for (const float label : examples.labels) unit = std::max(unit, std::abs(label) / 1000);
  std::vector<float> labels = examples.labels;
  for (float& label : labels) label /= unit;

  DMatrixHandle handle = nullptr;
  check(XGDMatrixCreateFromMat_omp(examples.rows.data(), count, examples.feature_count, NAN,
                                   &handle, options.threads));
  const Handle matrix(handle, XGDMatrixFree);
  check(XGDMatrixSetFloatInfo(handle, "label", labels.data(), count));

  Trained trained{{.feature_count = examples.feature_count, .depth = options.depth},
                  std::vector<double>(examples.feature_count)};
  KeyedRandom random(options.seed);
  for (int tree = 1; tree <= options.trees; ++tree) {
    // XGBoost draws without replacement, so the bootstrap goes in as weights.
    std::vector<float> draws(count);
    for (std::size_t draw = 0; draw < count; ++draw) ++draws[random.next() % count];
    check(XGDMatrixSetFloatInfo(handle, "weight", draws.data(), count));
    trained.forest.forks.resize(static_cast<std::size_t>(tree) << options.depth);
    trained.forest.leaves.resize(trained.forest.forks.size());
    copy_branch(grow_tree(handle, options, random.below(1 << 30)), 1, unit, trained);
  }
  const double total =
      std::accumulate(trained.importances.begin(), trained.importances.end(), 1e-300);
  for (double& importance : trained.importances) importance /= total;
  return trained;
}

}  // namespace tessarun::forest
