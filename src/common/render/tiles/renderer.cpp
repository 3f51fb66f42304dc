#include "common/render/tiles/renderer.hpp"

namespace tessarun::render {

Frame::Frame(View from) : view(std::move(from)) {
  constexpr Light out_of_reach{{1e9F, 0, 0}, 1};
  const int count =
      parts_of(static_cast<int>(view.lights.size()), scene::packet_size) * scene::packet_size;
  for (int index = 0; index < count; ++index) {
    const Light& light = index < std::ssize(view.lights) ? view.lights[index] : out_of_reach;
    columns.x.push_back(light.position.x);
    columns.y.push_back(light.position.y);
    columns.z.push_back(light.position.z);
    columns.inverse_range_squared.push_back(light.inverse_range_squared);
  }
  for (const scene::Transform& part : view.parts) {
    normal_turns.push_back(part.determinant() == 0 ? part : part.for_normals());
  }
}

Facet Frame::moved(Facet facet) const {
  if (facet.part == 0) return facet;
  const auto turn = [&](Vector32& normal) {
    normal = unit(normal_turns[facet.part - 1].of_direction(normal.as<double>())).as<float>();
  };
  std::ranges::for_each(facet.at_corners, turn);
  turn(facet.normal);
  return facet;
}

TileRenderer renderer_for(Method method, [[maybe_unused]] Isa isa) {
  if (method == Method::reference) return {draw_reference, portable_renderer().find_lights};
#ifdef __x86_64__
  if (isa == Isa::avx512) return avx512_renderer();
  if (isa == Isa::avx2) return avx2_renderer();
#endif
  return portable_renderer();
}

}  // namespace tessarun::render
