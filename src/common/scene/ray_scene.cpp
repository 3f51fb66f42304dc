#include "common/scene/ray_scene.hpp"

#include <fmt/core.h>

#include <cassert>
#include <cstring>
#include <stdexcept>
#include <string>

#include "common/math/random.hpp"
#include "common/system/contract.hpp"

namespace tessarun::scene {
namespace {

/// With one thread, Embree builds the same tree every time and starts no pool of its own.
std::string device_options(Isa isa) {
  const std::string options = "threads=1,max_spatial_split_replications=16,max_isa=";
  if (isa == Isa::avx512) return options + "avx512,frequency_level=simd512";
  return options + (isa == Isa::avx2 ? "avx2" : "sse2");
}

/// The boxes of slanting slivers all overlap, so a ray would try each of them. A tree that splits
/// triangles cures that, but is slow to build, and so is kept for scenes where they are a crowd.
bool is_crowded_by_slivers(std::span<const Corners32> triangles) {
  constexpr std::size_t most_triangles = 200'000;
  const auto slivers = std::ranges::count_if(triangles, [](const Corners32& corners) {
    const auto [a, b, c] = corners;
    const Vector32 box = highest_of(a, highest_of(b, c)) - lowest_of(a, lowest_of(b, c));
    return box.x * box.y + box.y * box.z + box.z * box.x > 200 * length(cross(b - a, c - a));
  });
  return slivers > 500 && slivers > std::ssize(triangles) / 10 &&
         triangles.size() <= most_triangles;
}

void check(RTCDevice device) {
  const RTCError error = rtcGetDeviceError(device);
  if (error == RTC_ERROR_OUT_OF_MEMORY) throw std::bad_alloc();
  if (error != RTC_ERROR_NONE) {
    throw std::runtime_error(fmt::format("Embree failed with error {}", static_cast<int>(error)));
  }
}

using Geometry = std::unique_ptr<RTCGeometryTy, decltype(&rtcReleaseGeometry)>;

void pass_through_backs(const RTCFilterFunctionNArguments* arguments) {
  const unsigned count = arguments->N;
  RTCRayN* rays = arguments->ray;
  RTCHitN* hits = arguments->hit;
  for (unsigned lane = 0; lane < count; ++lane) {
    const float along = RTCRayN_dir_x(rays, count, lane) * RTCHitN_Ng_x(hits, count, lane) +
                        RTCRayN_dir_y(rays, count, lane) * RTCHitN_Ng_y(hits, count, lane) +
                        RTCRayN_dir_z(rays, count, lane) * RTCHitN_Ng_z(hits, count, lane);
    if (along > 0) arguments->valid[lane] = 0;
  }
}

void pass_through_holes(const RTCFilterFunctionNArguments* arguments) {
  const auto* veils = static_cast<const RayScene::Veil*>(arguments->geometryUserPtr);
  for (unsigned lane = 0; lane < arguments->N; ++lane) {
    if (arguments->valid[lane] == 0) continue;
    const auto [coverage, key] = veils[RTCHitN_primID(arguments->hit, arguments->N, lane)];
    if (KeyedRandom(key, {RTCRayN_id(arguments->ray, arguments->N, lane)}).unit() >= coverage)
      arguments->valid[lane] = 0;
  }
}

// cast() calls one of Embree's queries, whose last arguments differ between its versions.
#if TESSARUN_EMBREE_VERSION >= 4

constexpr RTCSceneFlags filter_flag = RTC_SCENE_FLAG_FILTER_FUNCTION_IN_ARGUMENTS;

template <class Query, class Ray, class... Leading>
void cast(Query query, RayScene::Rays rays, Ray& ray, Leading... leading) {
  constexpr bool finds_hits = requires { ray.hit; };
  std::conditional_t<finds_hits, RTCIntersectArguments, RTCOccludedArguments> arguments{};
  arguments.feature_mask = RTC_FEATURE_FLAG_ALL;
  if (rays != RayScene::Rays::scattered) arguments.flags = RTC_RAY_QUERY_FLAG_COHERENT;
  if (rays == RayScene::Rays::fronts) {
    arguments.flags = static_cast<RTCRayQueryFlags>(RTC_RAY_QUERY_FLAG_COHERENT |
                                                    RTC_RAY_QUERY_FLAG_INVOKE_ARGUMENT_FILTER);
    arguments.filter = pass_through_backs;
  }
  query(leading..., &ray, &arguments);
}

#else

constexpr RTCSceneFlags filter_flag = RTC_SCENE_FLAG_CONTEXT_FILTER_FUNCTION;

template <class Query, class Ray, class... Leading>
void cast(Query query, RayScene::Rays rays, Ray& ray, Leading... leading) {
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  if (rays != RayScene::Rays::scattered) context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
  if (rays == RayScene::Rays::fronts) context.filter = pass_through_backs;
  query(leading..., &context, &ray);
}

#endif

RTCRay ray_of(Vector32 origin, Vector32 direction, float from, float to, std::uint32_t id) {
  return {origin.x,    origin.y, origin.z, from, direction.x, direction.y,
          direction.z, 0,        to,       ~0U,  id,          0};
}

struct alignas(64) Validity {
  std::array<int, packet_size> lanes{};

  /// Also fills in the fields of the rays that callers have no use for.
  explicit Validity(RTCRay16& packet) {
    for (int lane = 0; lane < packet_size; ++lane) {
      lanes[lane] = packet.tfar[lane] < 0 ? 0 : -1;
      packet.time[lane] = 0;
      packet.mask[lane] = ~0U;
      packet.flags[lane] = 0;
    }
  }
};

}  // namespace

RayScene::RayScene(std::span<const Corners32> triangles, Isa isa,
                   std::span<const std::uint32_t> part_starts, Build build, std::vector<Veil> veils)
    : build_(build),
      veils_(std::move(veils)),
      part_starts_(part_starts.begin(), part_starts.end()),
      device_(rtcNewDevice(device_options(isa).c_str()), rtcReleaseDevice),
      scene_(
          scene_of(triangles.first(part_starts.empty() ? triangles.size() : part_starts.front()))) {
  for (unsigned part = 0; part < part_starts.size(); ++part) {
    const std::size_t end =
        part + 1 < part_starts.size() ? part_starts[part + 1] : triangles.size();
    const SceneHandle faces =
        scene_of(triangles.subspan(part_starts[part], end - part_starts[part]));
    rtcCommitScene(faces.get());
    const Geometry instance(rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_INSTANCE),
                            rtcReleaseGeometry);
    rtcSetGeometryInstancedScene(instance.get(), faces.get());
    rtcCommitGeometry(instance.get());
    rtcAttachGeometryByID(scene_.get(), instance.get(), part + 1);
  }
  rtcCommitScene(scene_.get());
  check(device_.get());
}

RayScene::SceneHandle RayScene::scene_of(std::span<const Corners32> triangles) {
  TESSARUN_EXPECTS(veils_.empty() || veils_.size() == triangles.size());
  check(device_.get());
  SceneHandle scene(rtcNewScene(device_.get()), rtcReleaseScene);
  if (build_ == Build::watertight)
    rtcSetSceneFlags(scene.get(), RTC_SCENE_FLAG_ROBUST | filter_flag);
  if (triangles.empty()) return scene;
  RTCBuildQuality quality =
      build_ == Build::hasty ? RTC_BUILD_QUALITY_LOW : RTC_BUILD_QUALITY_MEDIUM;
  if (build_ != Build::watertight && is_crowded_by_slivers(triangles))
    quality = RTC_BUILD_QUALITY_HIGH;
  rtcSetSceneBuildQuality(scene.get(), quality);
  // A filter slows every hit on its mesh, so the veils have a mesh of their own. Both meshes number
  // all the triangles, and each hides the other's behind a NaN, which makes Embree leave them out.
  const auto hidden = static_cast<std::uint32_t>(3 * triangles.size());
  const std::unique_ptr<RTCBufferTy, decltype(&rtcReleaseBuffer)> vertices(
      rtcNewBuffer(device_.get(), (hidden + 2) * sizeof(Vector32)), rtcReleaseBuffer);
  check(device_.get());
  auto* const corners = static_cast<Vector32*>(rtcGetBufferData(vertices.get()));
  std::memcpy(rtcGetBufferData(vertices.get()), triangles.data(), triangles.size_bytes());
  corners[hidden] = corners[hidden + 1] = {NAN, NAN, NAN};
  for (unsigned id = 0; id < (has_veils() ? 2U : 1U); ++id) {
    const bool is_of_veils = id == 1;
    const Geometry mesh(rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_TRIANGLE),
                        rtcReleaseGeometry);
    if (quality == RTC_BUILD_QUALITY_LOW) rtcSetGeometryBuildQuality(mesh.get(), quality);
    rtcSetGeometryBuffer(mesh.get(), RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, vertices.get(),
                         0, 12, hidden + 1);
    auto* indices = static_cast<std::uint32_t*>(rtcSetNewGeometryBuffer(
        mesh.get(), RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, 12, triangles.size()));
    check(device_.get());
    for (std::uint32_t index = 0; index < hidden; ++index)
      indices[index] =
          !has_veils() || (veils_[index / 3].coverage < 1) == is_of_veils ? index : hidden;
    if (is_of_veils) {
      rtcSetGeometryUserData(mesh.get(), veils_.data());
      rtcSetGeometryIntersectFilterFunction(mesh.get(), pass_through_holes);
      rtcSetGeometryOccludedFilterFunction(mesh.get(), pass_through_holes);
    }
    rtcCommitGeometry(mesh.get());
    rtcAttachGeometryByID(scene.get(), mesh.get(), id);
  }
  return scene;
}

void RayScene::move_parts(std::span<const Transform> transforms) {
  if (transforms.empty()) return;
  TESSARUN_EXPECTS(transforms.size() == part_starts_.size());
  for (unsigned part = 0; part < transforms.size(); ++part) {
    const auto& [axes, origin] = transforms[part];
    const std::array columns{axes[0].as<float>(), axes[1].as<float>(), axes[2].as<float>(),
                             origin.as<float>()};
    RTCGeometry instance = rtcGetGeometry(scene_.get(), part + 1);
    if (std::isnormal(static_cast<float>(transforms[part].determinant())) &&
        std::ranges::all_of(columns, [](Vector32 column) { return length(column) < 1e9F; })) {
      rtcSetGeometryTransform(instance, 0, RTC_FORMAT_FLOAT3X4_COLUMN_MAJOR, columns.data());
      rtcEnableGeometry(instance);
    } else {
      rtcDisableGeometry(instance);
    }
    rtcCommitGeometry(instance);
  }
  rtcCommitScene(scene_.get());
  check(device_.get());
}

std::optional<RayScene::Hit> RayScene::first_hit(Vector32 origin, Vector32 direction, float from,
                                                 float to, std::uint32_t id, Rays rays) const {
  RTCRayHit query{ray_of(origin, direction, from, to, id), {}};
  query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
  cast(rtcIntersect1, rays, query, scene_.get());
  if (query.hit.geomID == RTC_INVALID_GEOMETRY_ID) return std::nullopt;
  return Hit{.triangle = triangle_of(query.hit.instID[0], query.hit.primID),
             .distance = query.ray.tfar,
             .u = query.hit.u,
             .v = query.hit.v};
}

bool RayScene::is_blocked(Vector32 origin, Vector32 direction, float from, float to,
                          std::uint32_t id) const {
  RTCRay ray = ray_of(origin, direction, from, to, id);
  cast(rtcOccluded1, Rays::scattered, ray, scene_.get());
  return ray.tfar < 0;
}

double RayScene::enclosure(Vector32 point) const {
  constexpr int rays = 64;
  constexpr float golden_angle = 2.39996F;
  int blocked = 0;
  for (int ray = 0; ray < rays; ++ray) {
    const float height = static_cast<float>(2 * ray + 1) / rays - 1;
    const float radius = std::sqrt(1 - height * height);
    const float angle = golden_angle * static_cast<float>(ray);
    blocked += static_cast<int>(is_blocked(
        point, {radius * std::cos(angle), height, radius * std::sin(angle)}, 0, HUGE_VALF));
  }
  return static_cast<double>(blocked) / rays;
}

void RayScene::intersect(RTCRayHit16& packet, Rays rays) const {
  std::ranges::fill(packet.hit.geomID, RTC_INVALID_GEOMETRY_ID);
  std::ranges::fill(packet.hit.primID, no_triangle);
  const Validity valid(packet.ray);
  cast(rtcIntersect16, rays, packet, valid.lanes.data(), scene_.get());
  for (int lane = 0; !part_starts_.empty() && lane < packet_size; ++lane) {
    std::uint32_t& triangle = packet.hit.primID[lane];
    if (triangle != no_triangle) triangle = triangle_of(packet.hit.instID[0][lane], triangle);
  }
}

void RayScene::occlude(RTCRay16& packet, Rays rays) const {
  const Validity valid(packet);
  // With AVX-512, Embree 3.13 can loop for ever on coherent shadow rays among instances.
  cast(rtcOccluded16, part_starts_.empty() ? rays : Rays::scattered, packet, valid.lanes.data(),
       scene_.get());
}

void RayScene::visit_near(Vector32 centre, float radius,
                          const std::function<void(std::uint32_t)>& visit) const {
  assert(part_starts_.empty());
  RTCPointQuery query{centre.x, centre.y, centre.z, 0, radius};
  RTCPointQueryContext context;
  rtcInitPointQueryContext(&context);
  const auto* visitor = &visit;
  const auto call = [](RTCPointQueryFunctionArguments* arguments) {
    (**static_cast<decltype(visitor)*>(arguments->userPtr))(arguments->primID);
    return false;
  };
  rtcPointQuery(scene_.get(), &query, &context, call, static_cast<void*>(&visitor));
}

}  // namespace tessarun::scene
