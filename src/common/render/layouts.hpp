// What films' checkpoints, cost recordings and models hold of each type. These are frozen; see
// store/layout.hpp.
#pragma once

#include "common/render/balance/recording.hpp"
#include "common/render/kernel.hpp"
#include "common/scene/layouts.hpp"
#include "common/store/layout.hpp"

namespace tessarun {

template <>
struct StoredLayout<render::Rect>
    : Packed<&render::Rect::x, &render::Rect::y, &render::Rect::width, &render::Rect::height> {};
template <>
struct StoredLayout<render::Grid>
    : Packed<&render::Grid::width, &render::Grid::height, &render::Grid::side> {};
template <>
struct StoredLayout<render::Lens> : Packed<&render::Lens::eye, &render::Lens::top_left,
                                           &render::Lens::across, &render::Lens::down> {};
template <>
struct StoredLayout<render::ViewFeatures>
    : Packed<&render::ViewFeatures::position, &render::ViewFeatures::heading,
             &render::ViewFeatures::light_centre, &render::ViewFeatures::last_light> {};
template <>
struct StoredLayout<forest::Forest::Fork>
    : Packed<&forest::Forest::Fork::feature, &forest::Forest::Fork::threshold> {};
template <>
struct StoredLayout<forest::Forest> : Fields<&forest::Forest::feature_count, &forest::Forest::depth,
                                             &forest::Forest::forks, &forest::Forest::leaves> {};
template <>
struct StoredLayout<render::Patches>
    : Fields<&render::Patches::rects, &render::Patches::srgb, &render::Patches::halves> {};
template <>
struct StoredLayout<render::Kernel::Task>
    : Fields<&render::Kernel::Task::kind, &render::Kernel::Task::first, &render::Kernel::Task::end,
             &render::Kernel::Task::pixels, &render::Kernel::Task::rects> {};
template <>
struct StoredLayout<render::Recording::Entry>
    : Fields<&render::Recording::Entry::view_features, &render::Recording::Entry::lens,
             &render::Recording::Entry::features, &render::Recording::Entry::seconds> {};
template <>
struct StoredLayout<render::Recording>
    : Fields<&render::Recording::title, &render::Recording::frames, &render::Recording::picture,
             &render::Recording::picture_frame, &render::Recording::tiles> {};

}  // namespace tessarun
