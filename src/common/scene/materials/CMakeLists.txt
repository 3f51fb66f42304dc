add_library(materials STATIC
  ../luminaires/photometry.cpp filtered_surfaces.cpp image.cpp mipmap.cpp portable_image.cpp surface.cpp)
target_link_libraries(materials PUBLIC base PRIVATE image)
# Fused products would make the pixels depend on the compiler's target.
target_compile_options(materials PRIVATE -ffp-contract=off -fno-math-errno)

pkg_check_modules(stb IMPORTED_TARGET stb)
if(stb_FOUND)
  target_sources(materials PRIVATE codec_stb.cpp)
  target_link_libraries(materials PRIVATE PkgConfig::stb)
  target_compile_definitions(materials PUBLIC TESSARUN_HAS_STB)
  # Never built: it gives clang-tidy a compile command for the other codec.
  add_library(other_codec OBJECT EXCLUDE_FROM_ALL codec_freeimage.cpp)
  target_link_libraries(other_codec PRIVATE materials)
else()
  find_path(freeimage_include FreeImage.h REQUIRED)
  find_library(freeimage_library freeimage REQUIRED)
  target_sources(materials PRIVATE codec_freeimage.cpp)
  target_include_directories(materials SYSTEM PRIVATE ${freeimage_include})
  target_link_libraries(materials PRIVATE ${freeimage_library})
endif()
