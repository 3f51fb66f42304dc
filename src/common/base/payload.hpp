#pragma once

#include "common/base/archive.hpp"
#include "common/base/sealed_file.hpp"

namespace tessarun {

/// read_archive() from a sealed file. Throws InputError if the payload, though its checksum is
/// right, is not what its format promises.
template <class... Values>
void read_payload(Unsealed& file, Values&... values) {
  try {
    read_archive(file.payload, values...);
  } catch (const std::exception&) {
    file.refuse_as_damaged();
  }
}

}  // namespace tessarun
