find_package(PkgConfig REQUIRED)
pkg_check_modules(tinyobjloader REQUIRED IMPORTED_TARGET tinyobjloader_double)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

add_library(scene_files STATIC
  polygon.cpp scene_builder.cpp scene_file.cpp texture.cpp
  obj/material_library.cpp obj/obj_file.cpp obj/obj_text.cpp obj/statements.cpp)
target_link_libraries(scene_files PUBLIC base PRIVATE PkgConfig::tinyobjloader PkgConfig::stb)
target_compile_definitions(scene_files PRIVATE TINYOBJLOADER_USE_DOUBLE)
