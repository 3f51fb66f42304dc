add_library(scene_files STATIC
  ../rig.cpp lit_ply.cpp polygon.cpp scene_builder.cpp scene_file.cpp texture.cpp gltf/absent.cpp
  obj/material_library.cpp obj/obj_file.cpp obj/obj_text.cpp obj/statements.cpp)
target_link_libraries(scene_files PUBLIC base)

# Scenes far from the origin need double precision. Where that library is missing, its header has the code.
target_compile_definitions(scene_files PRIVATE TINYOBJLOADER_USE_DOUBLE)
if(tinyobjloader_MODULE_NAME STREQUAL "tinyobjloader_double")
  target_link_libraries(scene_files PRIVATE PkgConfig::tinyobjloader)
else()
  set(loader ${CMAKE_CURRENT_BINARY_DIR}/loader.cpp)
  file(CONFIGURE OUTPUT ${loader} CONTENT "#define TINYOBJLOADER_IMPLEMENTATION\n#include <tiny_obj_loader.h>\n")
  set_source_files_properties(${loader} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_sources(scene_files PRIVATE ${loader})
  target_include_directories(scene_files SYSTEM PRIVATE ${tinyobjloader_INCLUDE_DIRS})
endif()

if(stb_FOUND)
  target_link_libraries(scene_files PRIVATE PkgConfig::stb)
  target_compile_definitions(scene_files PUBLIC TESSARUN_HAS_STB)
else()
  message(STATUS "stb is missing (libstb-dev): this build cannot read textures")
endif()

if(tinygltf_FOUND)
  target_sources(scene_files PRIVATE
    gltf/accessor.cpp gltf/document.cpp gltf/gltf_file.cpp gltf/lights.cpp gltf/materials.cpp
    gltf/lit_gltf.cpp gltf/nodes.cpp gltf/primitive.cpp gltf/rig_file.cpp)
  target_link_libraries(scene_files PRIVATE PkgConfig::tinygltf)
  target_compile_definitions(scene_files PUBLIC TESSARUN_HAS_GLTF)
else()
  message(STATUS "tinygltf is missing (libtinygltf-dev): this build will refuse glTF and GLB scenes")
endif()
