#pragma once

#include <map>

#include "master/cli/settings.hpp"
#include "master/outputs/claim.hpp"

namespace tessarun::master {

/// Throws InputError if an output is another of the files, cannot be written, or would replace a
/// stored file of another kind. Changes nothing.
void check_outputs(const std::vector<NamedFile>& files);

/// A run's claims on what it writes, and the files that it must leave alone. All members throw
/// InputError.
class Outputs {
 public:
  Outputs() = default;
  Outputs(const Outputs&) = delete;
  Outputs& operator=(const Outputs&) = delete;
  /// Drops the claims, and the folders that it made for nothing.
  ~Outputs();

  /// Checks the files that the options name, and claims the outputs but for folders.
  void take(std::vector<NamedFile> files);

  /// For the inputs that no option names, such as a scene's textures.
  void protect(const std::vector<std::filesystem::path>& inputs);

  /// The same one each time for a name.
  const Claim& claim(const std::filesystem::path& name, int retries = 0);
  /// Also respects a claim on its series, and removes the drafts that killed runs left of it.
  const Claim& claim_file(const std::filesystem::path& path);

  void make_folder(const std::filesystem::path& path);

  /// Something is written as it is made to a reader, who cannot take it again.
  void note_stream() { has_stream_ = true; }
  [[nodiscard]] bool has_stream() const { return has_stream_; }

  [[nodiscard]] const std::vector<NamedFile>& files() const { return files_; }

 private:
  std::vector<NamedFile> files_;
  std::map<std::filesystem::path, Claim> claims_;
  std::vector<std::filesystem::path> made_folders_;
  bool has_stream_ = false;
};

/// What claims a numbered file along with its fellows: DIR/frame_N.png for DIR/frame_000012.png.
[[nodiscard]] std::filesystem::path series_of(const std::filesystem::path& file);

}  // namespace tessarun::master
