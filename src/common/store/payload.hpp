#pragma once

#include "common/store/archive.hpp"
#include "common/store/sealed_file.hpp"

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
