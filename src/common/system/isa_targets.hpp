#pragma once

// Code between TESSARUN_BEGIN_<ISA> and TESSARUN_END_TARGET is compiled for that instruction set.
//
// Compiler flags would also apply to the inline functions of every included header, and the linker
// may keep those copies for callers on any CPU. So include all shared headers before the region,
// and give whatever is defined inside it a name or a template argument of its own.

// GCC 12 warns about the deliberately undefined operands inside its own intrinsics.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#pragma GCC diagnostic ignored "-Wuninitialized"
#include <immintrin.h>
#pragma GCC diagnostic pop

#define TESSARUN_PRAGMA(text) _Pragma(#text)

#ifdef __clang__
#define TESSARUN_BEGIN_TARGET(features) \
  TESSARUN_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define TESSARUN_END_TARGET TESSARUN_PRAGMA(clang attribute pop)
#else
#define TESSARUN_BEGIN_TARGET(features) \
  TESSARUN_PRAGMA(GCC push_options) TESSARUN_PRAGMA(GCC target(features))
#define TESSARUN_END_TARGET TESSARUN_PRAGMA(GCC pop_options)
#endif

#define TESSARUN_BEGIN_AVX2 TESSARUN_BEGIN_TARGET("avx2,bmi,bmi2,popcnt")
#define TESSARUN_BEGIN_AVX512 \
  TESSARUN_BEGIN_TARGET("avx2,bmi,bmi2,popcnt,avx512f,avx512cd,avx512bw,avx512dq,avx512vl")
