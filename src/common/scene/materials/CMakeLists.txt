add_library(materials STATIC
  ../luminaires/photometry.cpp filtered_surfaces.cpp image.cpp mipmap.cpp portable_image.cpp surface.cpp)
target_link_libraries(materials PUBLIC base PRIVATE image)
# Fused products would make the pixels depend on the compiler's target.
target_compile_options(materials PRIVATE -ffp-contract=off -fno-math-errno)

if(stb_FOUND)
  target_link_libraries(materials PRIVATE PkgConfig::stb)
  target_compile_definitions(materials PUBLIC TESSARUN_HAS_STB)
else()
  message(STATUS "stb is missing (libstb-dev): this build cannot read textures")
endif()
