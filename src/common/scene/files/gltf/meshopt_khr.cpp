// Follows appendices A and B of the KHR_meshopt_compression specification.
//
// An attribute stream holds each element's difference from the one before, in blocks of up to 256
// elements. A block has one plane for each byte of the element, and a plane is packed in groups of
// 16 bytes at 0 to 8 bits each. The stream's tail holds the element before the first, and says for
// each channel of four bytes how its differences were taken.

#include "common/scene/files/gltf/meshopt_khr.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>

#include "common/scene/binary.hpp"

namespace tessarun::scene::gltf::meshopt_khr {
namespace {

constexpr std::size_t group_size = 16;
constexpr std::size_t largest_block = 256;
constexpr std::size_t channel_bytes = 4;

using Plane = std::array<unsigned char, largest_block>;

/// Past the end it gives zeros, so that one check for each block is enough.
class Reader {
 public:
  explicit Reader(std::span<const unsigned char> bytes) : bytes_(bytes) {}

  /// Returns where the skipped bytes start.
  std::size_t skip(std::size_t count) {
    position_ += count;
    return position_ - count;
  }
  unsigned char next() { return at(skip(1)); }

  [[nodiscard]] unsigned char at(std::size_t position) const {
    return position < bytes_.size() ? bytes_[position] : 0;
  }
  [[nodiscard]] unsigned two_bits(std::size_t start, std::size_t index) const {
    return (at(start + index / 4) >> (index % 4 * 2)) & 3U;
  }
  [[nodiscard]] bool has_overrun() const { return position_ > bytes_.size(); }
  [[nodiscard]] bool is_at_end() const { return position_ == bytes_.size(); }

 private:
  std::span<const unsigned char> bytes_;
  std::size_t position_ = 0;
};

/// Under 8 bits, a value of all ones stands for a whole byte that follows the group.
void read_group(Reader& reader, unsigned bits, unsigned char* group) {
  if (bits == 0) return;
  const std::size_t start = reader.skip(group_size * bits / 8);
  const unsigned ones = (1U << bits) - 1;
  for (unsigned index = 0; index < group_size; ++index) {
    const unsigned shift = bits == 1 ? index % 8 : 8 - bits - index * bits % 8;
    const auto value =
        static_cast<unsigned char>((reader.at(start + index * bits / 8) >> shift) & ones);
    group[index] = value == ones && bits < 8 ? reader.next() : value;
  }
}

Plane read_plane(Reader& reader, unsigned control, std::size_t count) {
  constexpr std::array<unsigned, 5> bit_counts{0, 1, 2, 4, 8};
  constexpr unsigned all_zero = 2;
  constexpr unsigned literal = 3;
  Plane plane{};
  if (control == literal) {
    std::generate_n(plane.begin(), count, [&] { return reader.next(); });
  } else if (control != all_zero) {
    const std::size_t group_count = (count + group_size - 1) / group_size;
    const std::size_t header = reader.skip((group_count + 3) / 4);
    for (std::size_t group = 0; group < group_count; ++group) {
      read_group(reader, bit_counts[control + reader.two_bits(header, group)],
                 &plane[group * group_size]);
    }
  }
  return plane;
}

bool is_channel_mode(unsigned mode) { return mode < 2 || mode % 16 == 2; }

/// Modes 0 and 1 add zigzag differences in lanes of 8 and 16 bits. Mode 2 is a rotated XOR.
std::uint32_t next_value(std::uint32_t previous, std::uint32_t difference, unsigned mode) {
  if (mode >= 2) return previous ^ std::rotr(difference, static_cast<int>(mode / 16));
  const unsigned lane_bits = 8U << mode;
  const std::uint32_t mask = (1U << lane_bits) - 1;
  std::uint32_t value = 0;
  for (unsigned shift = 0; shift < 32; shift += lane_bits) {
    const std::uint32_t zigzag = (difference >> shift) & mask;
    const std::uint32_t step = zigzag % 2 == 0 ? zigzag / 2 : ~(zigzag / 2);
    value |= (((previous >> shift) + step) & mask) << shift;
  }
  return value;
}

template <class Component>
void decode_colours_of(std::span<unsigned char> elements) {
  using Colour = std::array<Component, 4>;
  using Signed = std::make_signed_t<Component>;
  constexpr float full = std::numeric_limits<Component>::max();
  for (std::size_t offset = 0; offset < elements.size(); offset += sizeof(Colour)) {
    auto colour = value_at<Colour>(&elements[offset]);
    // The highest set bit of alpha marks the precision of all four.
    const int largest = std::max((1 << std::bit_width(colour[3])) - 1, 1);
    const auto scaled = [&](int value) {
      const float wide = static_cast<float>(value) * (full / static_cast<float>(largest));
      return static_cast<Component>(std::lround(std::clamp(wide, 0.0F, full)));
    };
    const int luma = colour[0];
    const auto orange = static_cast<Signed>(colour[1]);
    const auto green = static_cast<Signed>(colour[2]);
    const int alpha = colour[3] & (largest / 2);
    colour = {scaled(luma + orange - green), scaled(luma + green), scaled(luma - orange - green),
              scaled(2 * alpha + alpha % 2)};
    std::memcpy(&elements[offset], colour.data(), sizeof colour);
  }
}

}  // namespace

bool decode_attributes(std::span<unsigned char> elements, std::size_t stride,
                       std::span<const unsigned char> stream) {
  const std::size_t channel_count = stride / channel_bytes;
  const std::size_t padded_tail = std::max<std::size_t>(stride + channel_count, 24);
  if (stream.size() <= padded_tail || stream[0] != attributes_header) return false;
  const auto modes = stream.last(channel_count);
  if (!std::ranges::all_of(modes, is_channel_mode)) return false;
  std::array<std::uint32_t, 256 / channel_bytes> previous{};
  std::memcpy(previous.data(), stream.last(stride + channel_count).data(), stride);

  Reader reader(stream.subspan(1, stream.size() - 1 - padded_tail));
  const std::size_t count = elements.size() / stride;
  const std::size_t block_size = std::min(8192 / stride / group_size * group_size, largest_block);
  for (std::size_t first = 0; first < count && !reader.has_overrun(); first += block_size) {
    const std::size_t size = std::min(block_size, count - first);
    const std::size_t controls = reader.skip(channel_count);
    for (std::size_t channel = 0; channel < channel_count; ++channel) {
      std::array<std::uint32_t, largest_block> differences{};
      for (std::size_t byte = 0; byte < channel_bytes; ++byte) {
        const Plane plane = read_plane(reader, reader.two_bits(controls + channel, byte), size);
        for (std::size_t at = 0; at < size; ++at) {
          differences[at] |= std::uint32_t{plane[at]} << (8 * byte);
        }
      }
      for (std::size_t at = 0; at < size; ++at) {
        previous[channel] = next_value(previous[channel], differences[at], modes[channel]);
        std::memcpy(&elements[(first + at) * stride + channel * channel_bytes], &previous[channel],
                    channel_bytes);
      }
    }
  }
  return reader.is_at_end();
}

void decode_colours(std::span<unsigned char> elements, std::size_t stride) {
  if (stride == 4) {
    decode_colours_of<std::uint8_t>(elements);
  } else {
    decode_colours_of<std::uint16_t>(elements);
  }
}

}  // namespace tessarun::scene::gltf::meshopt_khr
