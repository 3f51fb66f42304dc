#include "master/resume/identity.hpp"

#include <map>

#include "common/io/files.hpp"
#include "common/store/checksum.hpp"
#include "common/text/errors.hpp"

namespace tessarun::master {

namespace fs = std::filesystem;

Identity& Identity::add_hash(const std::string& name, std::string_view bytes) {
  return add("the hash of " + name, fmt::format("{:016x}", hash_of(bytes)));
}

Identity& Identity::add_file(const std::string& name, const fs::path& path) {
  if (is_device_or_pipe(path))
    throw InputError(path, "a job with a checkpoint reads it twice, so it must be a plain file");
  return add("the hash of " + name, hash_of_file(path));
}

Identity& Identity::add_scene(const fs::path& scene, const std::vector<fs::path>& side_files) {
  add_file("the scene", scene);
  // By their own names alone, since a scene finds them in several ways.
  std::map<std::string, std::string> hashes;
  for (const fs::path& file : side_files) hashes[file.filename()] += hash_of_file(file);
  for (const auto& [name, hash] : hashes) add("the hash of " + name, hash);
  return *this;
}

std::uint64_t Identity::hash() const {
  std::string text;
  for (const auto& [name, value] : fields_) text += fmt::format("{}={}\n", name, value);
  return hash_of(text);
}

std::vector<std::string> Identity::differences_from(const NamedFields& stored) const {
  std::vector<std::string> differences;
  const auto compare = [&](const std::string& name, const std::string& then,
                           const std::string& now) {
    if (then != now)
      differences.push_back(fmt::format("{} was {}, and is now {}", name, then, now));
  };
  std::map<std::string, std::string> unmatched(stored.begin(), stored.end());
  for (std::size_t index = 0; index < fields_.size(); ++index) {
    const auto& [name, value] = fields_[index];
    const auto entry = unmatched.extract(name);
    compare(name, entry ? entry.mapped() : usual_values_[index], value);
  }
  for (const auto& [name, value] : unmatched) compare(name, value, "not given");
  return differences;
}

}  // namespace tessarun::master
