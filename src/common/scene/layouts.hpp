#pragma once

#include "common/scene/vector.hpp"
#include "common/store/layout.hpp"

namespace tessarun {

template <class Real>
struct StoredLayout<scene::Triple<Real>>
    : Packed<&scene::Triple<Real>::x, &scene::Triple<Real>::y, &scene::Triple<Real>::z> {};

}  // namespace tessarun
