#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>
#include <half.h>
#include <openexr.h>

#include <algorithm>
#include <stdexcept>

#include "common/image/codecs/codecs.hpp"

namespace tessarun::image {
namespace {

constexpr std::array channel_names{"R", "G", "B"};

void check(exr_result_t result) {
  if (result != EXR_ERR_SUCCESS)
    throw std::runtime_error(std::string("OpenEXR failed: ") +
                             exr_get_default_error_message(result));
}

std::int64_t write_to_bytes(exr_const_context_t /*context*/, void* target, const void* data,
                            std::uint64_t size, std::uint64_t offset,
                            exr_stream_error_func_ptr_t /*report*/) {
  Bytes& bytes = *static_cast<Bytes*>(target);
  bytes.resize(std::max<std::size_t>(bytes.size(), offset + size));
  bytes.replace(offset, size, static_cast<const char*>(data), size);
  return static_cast<std::int64_t>(size);
}

}  // namespace

Bytes halves_of(std::span<const float> values) {
  Bytes halves;
  halves.reserve(values.size() * sizeof(half));
  for (const float value : values) {
    const std::uint16_t bits = half(std::min(value, static_cast<float>(HALF_MAX))).bits();
    halves.append(reinterpret_cast<const char*>(&bits), sizeof bits);
  }
  return halves;
}

/// Writes the rows as a file of their own, and takes its one chunk.
Bytes encode_exr_chunk(int width, std::string_view pixels) {
  constexpr std::size_t pixel_bytes = 3 * sizeof(half);
  const auto rows = static_cast<int>(pixels.size() / pixel_bytes / width);
  Imf::Header header(width, rows);
  header.compression() = Imf::ZIP_COMPRESSION;
  Imf::FrameBuffer buffer;
  char* first = const_cast<char*>(pixels.data());
  for (const char* name : channel_names) {
    header.channels().insert(name, Imf::Channel(Imf::HALF));
    buffer.insert(name, Imf::Slice(Imf::HALF, first, pixel_bytes, pixel_bytes * width));
    first += sizeof(half);
  }
  Imf::StdOSStream written;
  {
    Imf::OutputFile file(written, header, 0);
    file.setFrameBuffer(buffer);
    file.writePixels(rows);
  }
  Imf::StdISStream stream;
  stream.str(written.str());
  Imf::InputFile file(stream, 0);
  const char* chunk = nullptr;
  int size = 0;
  file.rawPixelData(0, chunk, size);
  return {chunk, static_cast<std::size_t>(size)};
}

Bytes join_exr_chunks(const OutputSpec& spec, std::span<const Bytes> chunks) {
  Bytes bytes;
  exr_context_initializer_t settings = EXR_DEFAULT_CONTEXT_INITIALIZER;
  settings.user_data = &bytes;
  settings.write_fn = write_to_bytes;
  exr_context_t context = nullptr;
  int part = 0;
  check(exr_start_write(&context, "frame", EXR_WRITE_FILE_DIRECTLY, &settings));
  check(exr_add_part(context, nullptr, EXR_STORAGE_SCANLINE, &part));
  check(exr_initialize_required_attr_simple(context, part, spec.width, spec.height,
                                            EXR_COMPRESSION_ZIP));
  for (const char* name : channel_names) {
    check(exr_add_channel(context, part, name, EXR_PIXEL_HALF, EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1));
  }
  check(exr_write_header(context));
  for (int index = 0; index < std::ssize(chunks); ++index) {
    check(exr_write_scanline_chunk(context, part, index * exr_chunk_rows, chunks[index].data(),
                                   chunks[index].size()));
  }
  check(exr_finish(&context));
  return bytes;
}

}  // namespace tessarun::image
