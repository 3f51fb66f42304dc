#pragma once

// Deferred shading of one tile. Embree traces its packets of 4 x 4 pixels into a G-buffer, which
// holds a vector of pixels for each quantity and stays in the first cache. The box around the hits
// picks the tile's lights, and each vector of pixels then meets them one by one. Where
// glass or a veil lets rays on, the packets that have any are traced and shaded again as the next
// layer.
//
// Every operation is exactly rounded and none is fused, so all widths give the same bits.
//
// Include it inside a target region, after tuned_includes.hpp. `Lanes` gives the GCC vector types
// Floats and Ints, root(), and bits(), which has a bit for each lane of a comparison.

namespace tessarun::render {

template <class Lanes>
class TunedRenderer {
 public:
  static void draw(const RenderContext& context, Rect tile, const Canvas& canvas,
                   LightList& lights) {
    TunedRenderer renderer(context, tile, lights);
    for (int sample = 0; sample < context.shading.samples; ++sample) renderer.add_sample(sample);
    for (int packet = 0; packet < renderer.packets_; ++packet) renderer.put(packet, canvas);
  }

  static void find_lights(const Frame& frame, const Box& box, LightList& found) {
    found.clear();
    const auto& [x, y, z, inverse_range_squared] = frame.columns;
    for (std::size_t first = 0; first < x.size(); first += width) {
      const Trio place{load(&x[first]), load(&y[first]), load(&z[first])};
      const Trio gap = larger(larger(spread(box.low) - place, place - spread(box.high)), Trio{});
      const Floats reach = dot(gap, gap) * load(&inverse_range_squared[first]);
      for (unsigned near = Lanes::bits(reach < 1); near != 0; near &= near - 1) {
        found.push_back(&frame.view.lights[first + std::countr_zero(near)]);
      }
    }
  }

 private:
  using Floats = typename Lanes::Floats;
  using Ints = typename Lanes::Ints;

  static constexpr int width = sizeof(Floats) / sizeof(float);
  static constexpr int groups = scene::packet_size / width;  // Vectors in a packet.
  static constexpr int tile_groups = tile_side * tile_side / width;

  struct Trio {
    Floats x;
    Floats y;
    Floats z;

    Trio operator+(const Trio& other) const { return {x + other.x, y + other.y, z + other.z}; }
    Trio operator-(const Trio& other) const { return {x - other.x, y - other.y, z - other.z}; }
    Trio operator*(const Trio& other) const { return {x * other.x, y * other.y, z * other.z}; }
    Trio operator*(Floats factor) const { return {x * factor, y * factor, z * factor}; }
  };

  /// Where a ray misses, the normal and the albedo are 0.
  struct Surface {
    Trio position;
    Trio lifted;  ///< Where its shadow rays start.
    Trio normal;
    Trio albedo;
    Trio emission;
    Floats side;     ///< 1 for a front, and -1 for a back.
    Floats ambient;  ///< On a surface that faces its source.
  };

  /// A sample's way through the layers.
  struct Path {
    Trio light;
    Trio share;  ///< Of the next layer's light.
    Floats next_start;
  };

  static Floats spread(float value) { return value - Floats{}; }
  static Trio spread(Vector32 value) { return {spread(value.x), spread(value.y), spread(value.z)}; }
  static Floats dot(const Trio& a, const Trio& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
  static Floats larger(Floats a, Floats b) { return a > b ? a : b; }
  static Floats smaller(Floats a, Floats b) { return a < b ? a : b; }
  static Trio larger(const Trio& a, const Trio& b) {
    return {larger(a.x, b.x), larger(a.y, b.y), larger(a.z, b.z)};
  }
  static Trio smaller(const Trio& a, const Trio& b) {
    return {smaller(a.x, b.x), smaller(a.y, b.y), smaller(a.z, b.z)};
  }
  static Trio choose(Ints mask, const Trio& a, const Trio& b) {
    return {mask != 0 ? a.x : b.x, mask != 0 ? a.y : b.y, mask != 0 ? a.z : b.z};
  }

  template <class Value = Floats>
  static Value load(const void* from) {
    Value value;
    std::memcpy(&value, from, sizeof value);
    return value;
  }
  static Trio load_trio(const std::array<PacketLooks::Column, 3>& columns, int first) {
    return {load(&columns[0][first]), load(&columns[1][first]), load(&columns[2][first])};
  }
  static void store(float* to, Floats value) { std::memcpy(to, &value, sizeof value); }

  static void aim(RTCRay16& rays, int lane, const Trio& origin, const Trio& direction, Floats end) {
    store(&rays.org_x[lane], origin.x);
    store(&rays.org_y[lane], origin.y);
    store(&rays.org_z[lane], origin.z);
    store(&rays.dir_x[lane], direction.x);
    store(&rays.dir_y[lane], direction.y);
    store(&rays.dir_z[lane], direction.z);
    store(&rays.tnear[lane], Floats{});
    store(&rays.tfar[lane], end);
  }

  TunedRenderer(const RenderContext& context, Rect tile, LightList& lights)
      : context_(context),
        tile_(tile),
        columns_(parts_of(tile.width, packet_side)),
        packets_(columns_ * parts_of(tile.height, packet_side)),
        lights_(lights) {
    if (!context.geometry.finishes.empty()) looks_.emplace();
  }

  [[nodiscard]] int left_of(int packet) const { return tile_.x + packet % columns_ * packet_side; }
  [[nodiscard]] int top_of(int packet) const { return tile_.y + packet / columns_ * packet_side; }

  void add_sample(int sample) {
    static_assert(tile_groups / groups <= 64);
    std::uint64_t packets = ~std::uint64_t{0} >> (64 - packets_);
    for (int layer = 0; packets != 0 && layer < scene::most_layers; ++layer)
      packets = add_layer(packets, context_.shading.sample_place(sample), layer == 0);
    const Floats gain = spread(context_.shading.gain);
    for (int index = 0; index < packets_ * groups; ++index) {
      const Trio light = paths_[index].light * gain;
      const Trio shown = smaller(light, spread(Vector32{1, 1, 1}));
      linear_[index] = sample == 0 ? light : linear_[index] + light;
      shown_[index] = sample == 0 ? shown : shown_[index] + shown;
    }
  }

  /// Takes a bit for each packet to trace, and returns those that go on.
  std::uint64_t add_layer(std::uint64_t packets, std::array<float, 2> place, bool is_first) {
    low_ = spread(Vector32{1e9F, 1e9F, 1e9F});
    high_ = Trio{} - low_;
    for (std::uint64_t left = packets; left != 0; left &= left - 1)
      trace(std::countr_zero(left), place, is_first);
    list_lights();
    std::uint64_t open = 0;
    for (; packets != 0; packets &= packets - 1) {
      const int packet = std::countr_zero(packets);
      const std::array<Trio, groups> irradiance =
          context_.shading.shadows ? shadowed_light(packet) : open_light(packet);
      for (int group = 0; group < groups; ++group) {
        const Surface& surface = surfaces_[packet * groups + group];
        Path& path = paths_[packet * groups + group];
        const Trio light = surface.albedo * irradiance[group] + surface.emission;
        path.light = is_first ? light : path.light + light;
        if (!context_.geometry.is_opaque && Lanes::bits(goes_on(path)) != 0)
          open |= std::uint64_t{1} << packet;
      }
    }
    return open;
  }

  static Ints goes_on(const Path& path) {
    return larger(larger(path.share.x, path.share.y), path.share.z) >= scene::least_visible_share;
  }

  void trace(int packet, std::array<float, 2> place, bool is_first) {
    static constexpr std::array<float, 16> columns{0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3};
    static constexpr std::array<float, 16> rows{0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3};
    const Lens& lens = context_.frame.view.lens;
    RTCRayHit16 query;
    for (int lane = 0; lane < scene::packet_size; lane += width) {
      const Floats x = load(&columns[lane]) + static_cast<float>(left_of(packet)) + place[0];
      const Floats y = load(&rows[lane]) + static_cast<float>(top_of(packet)) + place[1];
      aim(query.ray, lane, spread(lens.eye),
          spread(lens.top_left) + spread(lens.across) * x + spread(lens.down) * y,
          spread(HUGE_VALF));
      if (is_first) continue;
      const Path& path = paths_[packet * groups + lane / width];
      store(&query.ray.tnear[lane], path.next_start);
      store(&query.ray.tfar[lane], goes_on(path) != 0 ? spread(HUGE_VALF) : spread(-1));
    }
    context_.rays.intersect(query, context_.geometry.camera_rays());
    if (looks_) look_at(context_, query, *looks_);
    for (int group = 0; group < groups; ++group) {
      Surface& surface = surfaces_[packet * groups + group];
      resolve(query, group * width, surface);
      if (looks_)
        finish(*looks_, query, group * width, is_first, surface, paths_[packet * groups + group]);
    }
  }

  /// Puts the looks in the place of the materials, and dims the surface by the layers before it.
  void finish(const PacketLooks& looks, const RTCRayHit16& query, int first, bool is_first,
              Surface& surface, Path& path) const {
    const auto has_finish = load<Ints>(&looks.has_finish[first]);
    const Trio albedo = load_trio(looks.albedo, first);
    if (context_.geometry.is_baked) {
      surface.emission = choose(has_finish, surface.emission * albedo, surface.emission);
    } else {
      surface.albedo = choose(has_finish, albedo, surface.albedo);
      surface.emission = choose(has_finish, load_trio(looks.emission, first), surface.emission);
      const Trio bent = load_trio(looks.normal, first);
      const Floats squared = dot(bent, bent);
      surface.normal = choose(has_finish & (squared > 0),
                              bent * (surface.side / Lanes::root(larger(squared, spread(1e-12F)))),
                              surface.normal);
      surface.ambient =
          has_finish != 0 ? surface.ambient * load(&looks.openness[first]) : surface.ambient;
    }
    if (context_.geometry.is_opaque) return;
    const Trio share =
        is_first ? spread(Vector32{1, 1, 1}) : choose(goes_on(path), path.share, Trio{});
    surface.albedo = surface.albedo * share;
    surface.emission = surface.emission * share;
    path.share = choose(has_finish, share * load_trio(looks.passed, first), Trio{});
    path.next_start =
        has_finish != 0 ? load(&query.ray.tfar[first]) * scene::past_a_hit + 1e-30F : Floats{};
  }

  /// Neighbouring pixels mostly share a triangle, so each is fetched once and spread over them.
  void resolve(const RTCRayHit16& query, int first, Surface& surface) {
    const auto triangles = load<Ints>(&query.hit.primID[first]);
    const Ints hits = triangles != static_cast<int>(scene::no_triangle);
    const Floats u = load(&query.hit.u[first]);
    const Floats v = load(&query.hit.v[first]);
    Trio blend{};
    Trio face{};
    Floats bulge{};
    Trio albedo{};
    Trio emission = spread(context_.shading.background);
    for (unsigned left = Lanes::bits(hits); left != 0;) {
      const std::uint32_t triangle = query.hit.primID[first + std::countr_zero(left)];
      const Ints same = triangles == static_cast<int>(triangle);
      left &= ~Lanes::bits(same);
      const Facet* facet = &context_.geometry.facets[triangle];
      if (facet->part != 0) facet = &(moved_ = context_.frame.moved(*facet));
      const auto& [a, b, c] = facet->at_corners;
      const Material& material = context_.geometry.materials[facet->material];
      blend = choose(same, spread(a) * (1 - u - v) + spread(b) * u + spread(c) * v, blend);
      face = choose(same, spread(facet->normal), face);
      if (context_.shading.shadows)
        bulge = same != 0 ? dot(spread(facet->bulges), {u * v, v * (1 - u - v), (1 - u - v) * u})
                          : bulge;
      albedo = choose(same, spread(material.albedo), albedo);
      emission = choose(same, spread(material.emission), emission);
    }
    if (context_.geometry.is_baked) {
      surface = {Trio{}, Trio{}, Trio{}, Trio{}, choose(hits, blend, emission), Floats{}, Floats{}};
      return;
    }

    const Trio direction{load(&query.ray.dir_x[first]), load(&query.ray.dir_y[first]),
                         load(&query.ray.dir_z[first])};
    const Floats depth = hits != 0 ? load(&query.ray.tfar[first]) : Floats{};
    const Ints is_back = dot(face, direction) > 0;
    const Floats side = is_back != 0 ? spread(-1) : spread(1);
    const Trio position = spread(context_.frame.view.lens.eye) + direction * depth;
    surface = {.position = position,
               .lifted = position + face * (side * (shadow_gap * (1 + depth) +
                                                    larger(side * bulge, Floats{}))),
               .normal = blend * (side / Lanes::root(larger(dot(blend, blend), spread(1e-12F)))),
               .albedo = albedo,
               .emission = choose(is_back, Trio{}, emission),
               .side = side,
               .ambient = spread(context_.shading.ambient)};
    low_ = choose(hits, smaller(low_, position), low_);
    high_ = choose(hits, larger(high_, position), high_);
  }

  void list_lights() {
    lights_.clear();
    if (context_.frame.view.lights.empty() || Lanes::bits(low_.x <= high_.x) == 0) return;
    Box box{{1e9F, 1e9F, 1e9F}, {-1e9F, -1e9F, -1e9F}};
    for (int lane = 0; lane < width; ++lane) {
      box.low = lowest_of(box.low, {low_.x[lane], low_.y[lane], low_.z[lane]});
      box.high = highest_of(box.high, {high_.x[lane], high_.y[lane], high_.z[lane]});
    }
    find_lights(context_.frame, box, lights_);
  }

  [[nodiscard]] Trio ambient_on(const Surface& surface) const {
    const Floats level =
        surface.ambient *
        (0.625F + 0.375F * dot(surface.normal, spread(context_.shading.ambient_source)));
    return {level, level, level};
  }

  [[gnu::noinline]] [[nodiscard]] Floats patterned(Floats share, std::int32_t mount,
                                                   Trio to_light) const {
    for (int lane = 0; lane < width; ++lane) {
      if (share[lane] > 0)
        share[lane] *= context_.geometry.luminaires.share_towards(
            mount, {-to_light.x[lane], -to_light.y[lane], -to_light.z[lane]});
    }
    return share;
  }

  /// The irradiance for each candela.
  [[nodiscard]] Floats share_of(const Light& light, const Surface& surface) const {
    const Trio offset = spread(light.position) - surface.position;
    const Floats squared = larger(dot(offset, offset), spread(least_distance_squared));
    const Floats reach = squared * light.inverse_range_squared;
    const Floats nearness = 1 / Lanes::root(squared);
    const Floats share = larger(dot(surface.normal, offset), Floats{}) *
                         larger(1 - reach * reach, Floats{}) * nearness * (nearness * nearness);
    if (light.mount >= 0) return patterned(share, light.mount, offset);
    if (light.cone_scale == 0) return share;
    const Floats fade =
        light.cone_offset - dot(spread(light.axis), offset) * nearness * light.cone_scale;
    const Floats cone = smaller(larger(fade, Floats{}), spread(1));
    return share * (cone * cone);
  }

  [[nodiscard]] std::array<Trio, groups> open_light(int packet) const {
    std::array<Trio, groups> irradiance;
    for (int group = 0; group < groups; ++group) {
      const Surface& surface = surfaces_[packet * groups + group];
      Trio total = ambient_on(surface);
      for (const Light* light : lights_)
        total = total + spread(light->intensity) * share_of(*light, surface);
      irradiance[group] = total;
    }
    return irradiance;
  }

  [[nodiscard]] std::array<Trio, groups> shadowed_light(int packet) const {
    const Surface* surfaces = &surfaces_[packet * groups];
    std::array<Trio, groups> irradiance;
    for (int group = 0; group < groups; ++group) irradiance[group] = ambient_on(surfaces[group]);
    for (const Light* light : lights_) {
      Floats shares[groups];
      unsigned lit = 0;
      for (int group = 0; group < groups; ++group) {
        shares[group] = share_of(*light, surfaces[group]);
        lit |= Lanes::bits(shares[group] > 0);
      }
      if (lit == 0) continue;
      RTCRayHit16 query;
      RTCRay16& rays = query.ray;
      for (int group = 0; group < groups; ++group) {
        const Trio& start = surfaces[group].lifted;
        aim(rays, group * width, start, spread(light->position) - start,
            shares[group] > 0 ? spread(shadow_reach) : spread(-1));
      }
      if (!context_.geometry.is_opaque) {
        const std::array<PacketLooks::Column, 3> passed = passed_from(context_, query);
        for (int group = 0; group < groups; ++group)
          irradiance[group] = irradiance[group] + spread(light->intensity) * shares[group] *
                                                      load_trio(passed, group * width);
        continue;
      }
      context_.rays.occlude(rays, scene::RayScene::Rays::coherent);
      for (int group = 0; group < groups; ++group) {
        const Floats share = load(&rays.tfar[group * width]) > 0 ? shares[group] : Floats{};
        irradiance[group] = irradiance[group] + spread(light->intensity) * share;
      }
    }
    return irradiance;
  }

  void put(int packet, const Canvas& canvas) const {
    const float weight = 1 / static_cast<float>(context_.shading.samples);
    std::array<std::array<int, scene::packet_size>, 3> steps;
    for (int group = 0; group < groups; ++group) {
      const Trio level = smaller(larger(shown_[packet * groups + group] * spread(weight), Trio{}),
                                 spread(Vector32{1, 1, 1})) *
                         spread(static_cast<float>(image::srgb_steps));
      const Ints whole[]{__builtin_convertvector(level.x, Ints),
                         __builtin_convertvector(level.y, Ints),
                         __builtin_convertvector(level.z, Ints)};
      for (int channel = 0; channel < 3; ++channel)
        std::memcpy(&steps[channel][group * width], &whole[channel], sizeof(Ints));
    }
    const int columns = std::min(packet_side, tile_.right() - left_of(packet));
    const int rows = std::min(packet_side, tile_.bottom() - top_of(packet));
    const std::uint8_t* const bytes = srgb_bytes_;
    for (int row = 0; row < rows; ++row) {
      const std::size_t offset = canvas.offset_of(left_of(packet), top_of(packet) + row);
      char* out = canvas.srgb + offset;
      for (int lane = row * packet_side; lane < row * packet_side + columns; ++lane) {
        for (const auto& channel : steps) *out++ = static_cast<char>(bytes[channel[lane]]);
      }
      if (canvas.linear != nullptr)
        put_linear(packet * scene::packet_size + row * packet_side, columns, weight,
                   canvas.linear + offset);
    }
  }

  void put_linear(int first, int count, float weight, float* out) const {
    for (int pixel = first; pixel < first + count; ++pixel) {
      const Trio& light = linear_[pixel / width];
      *out++ = light.x[pixel % width] * weight;
      *out++ = light.y[pixel % width] * weight;
      *out++ = light.z[pixel % width] * weight;
    }
  }

  Trio low_;  ///< The box around the hits, lane by lane.
  Trio high_;
  std::array<Surface, tile_groups> surfaces_;
  std::array<Trio, tile_groups> linear_;  ///< Summed over the samples.
  std::array<Trio, tile_groups> shown_;
  std::array<Path, tile_groups> paths_;
  std::optional<PacketLooks> looks_;  ///< Of the latest packet, if the scene has finishes.
  Facet moved_;
  const RenderContext& context_;
  Rect tile_;
  int columns_;
  int packets_;
  LightList& lights_;
  const std::uint8_t* srgb_bytes_ = image::srgb_table();
};

}  // namespace tessarun::render
