#include "common/scene/ray_scene.hpp"

#include <fmt/core.h>

#include <cstring>
#include <numeric>
#include <stdexcept>

namespace tessarun::scene {
namespace {

/// With one thread, Embree builds the same tree every time and starts no pool of its own.
const char* device_options(Isa isa) {
  if (isa == Isa::avx512) return "threads=1,max_isa=avx512,frequency_level=simd512";
  return isa == Isa::avx2 ? "threads=1,max_isa=avx2" : "threads=1,max_isa=sse2";
}

void check(RTCDevice device) {
  const RTCError error = rtcGetDeviceError(device);
  if (error == RTC_ERROR_OUT_OF_MEMORY) throw std::bad_alloc();
  if (error != RTC_ERROR_NONE) {
    throw std::runtime_error(fmt::format("Embree failed with error {}", static_cast<int>(error)));
  }
}

RTCIntersectContext context_for(RayScene::Rays rays) {
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  if (rays == RayScene::Rays::coherent) context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
  return context;
}

RTCRay ray_of(Vector32 origin, Vector32 direction, float from, float to) {
  return {origin.x,    origin.y, origin.z, from, direction.x, direction.y,
          direction.z, 0,        to,       ~0U,  0,           0};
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

RayScene::RayScene(std::span<const Corners32> triangles, Isa isa)
    : device_(rtcNewDevice(device_options(isa)), rtcReleaseDevice),
      scene_(nullptr, rtcReleaseScene) {
  check(device_.get());
  scene_.reset(rtcNewScene(device_.get()));
  rtcSetSceneFlags(scene_.get(), RTC_SCENE_FLAG_ROBUST);
  if (!triangles.empty()) {
    const std::unique_ptr<RTCGeometryTy, decltype(&rtcReleaseGeometry)> mesh(
        rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_TRIANGLE), rtcReleaseGeometry);
    void* vertices = rtcSetNewGeometryBuffer(mesh.get(), RTC_BUFFER_TYPE_VERTEX, 0,
                                             RTC_FORMAT_FLOAT3, 12, 3 * triangles.size());
    auto* indices = static_cast<std::uint32_t*>(rtcSetNewGeometryBuffer(
        mesh.get(), RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, 12, triangles.size()));
    check(device_.get());
    std::memcpy(vertices, triangles.data(), triangles.size_bytes());
    std::iota(indices, indices + 3 * triangles.size(), 0);
    rtcCommitGeometry(mesh.get());
    rtcAttachGeometry(scene_.get(), mesh.get());
  }
  rtcCommitScene(scene_.get());
  check(device_.get());
}

std::optional<RayScene::Hit> RayScene::first_hit(Vector32 origin, Vector32 direction, float from,
                                                 float to) const {
  RTCIntersectContext context = context_for(Rays::scattered);
  RTCRayHit query{ray_of(origin, direction, from, to), {}};
  query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
  rtcIntersect1(scene_.get(), &context, &query);
  if (query.hit.geomID == RTC_INVALID_GEOMETRY_ID) return std::nullopt;
  return Hit{query.hit.primID, query.ray.tfar, query.hit.u, query.hit.v};
}

bool RayScene::is_blocked(Vector32 origin, Vector32 direction, float from, float to) const {
  RTCIntersectContext context = context_for(Rays::scattered);
  RTCRay ray = ray_of(origin, direction, from, to);
  rtcOccluded1(scene_.get(), &context, &ray);
  return ray.tfar < 0;
}

void RayScene::intersect(RTCRayHit16& packet, Rays rays) const {
  RTCIntersectContext context = context_for(rays);
  std::ranges::fill(packet.hit.geomID, RTC_INVALID_GEOMETRY_ID);
  std::ranges::fill(packet.hit.primID, no_triangle);
  const Validity valid(packet.ray);
  rtcIntersect16(valid.lanes.data(), scene_.get(), &context, &packet);
}

void RayScene::occlude(RTCRay16& packet, Rays rays) const {
  RTCIntersectContext context = context_for(rays);
  const Validity valid(packet);
  rtcOccluded16(valid.lanes.data(), scene_.get(), &context, &packet);
}

void RayScene::visit_near(Vector32 centre, float radius,
                          const std::function<void(std::uint32_t)>& visit) const {
  RTCPointQuery query{centre.x, centre.y, centre.z, 0, radius};
  RTCPointQueryContext context;
  rtcInitPointQueryContext(&context);
  const auto* visitor = &visit;
  const auto call = [](RTCPointQueryFunctionArguments* arguments) {
    (**static_cast<decltype(visitor)*>(arguments->userPtr))(arguments->primID);
    return false;
  };
  rtcPointQuery(scene_.get(), &query, &context, call, &visitor);
}

}  // namespace tessarun::scene
