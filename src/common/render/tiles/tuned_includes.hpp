#pragma once

// What tuned_renderer.hpp uses, which must be compiled for any CPU.

#include <bit>
#include <cstring>

#include "common/image/srgb.hpp"
#include "common/render/tiles/looks.hpp"
