add_library(scene_files STATIC
  ../finishes.cpp ../luminaires/luminaire_table.cpp ../luminaires/photometry_file.cpp
  ../rig.cpp lit_ply.cpp polygon.cpp scene_builder.cpp scene_file.cpp
  surface_sampler.cpp texture_sampling.cpp
  obj/material_library.cpp obj/obj_file.cpp obj/statements.cpp
  gltf/accessor.cpp gltf/compression.cpp gltf/deformation.cpp gltf/document.cpp gltf/gltf_file.cpp
  gltf/lights.cpp gltf/lit_gltf.cpp gltf/materials.cpp gltf/model.cpp gltf/nodes.cpp
  gltf/primitive.cpp gltf/rig_file.cpp)
target_link_libraries(scene_files PUBLIC materials PRIVATE Boost::headers nlohmann_json::nlohmann_json)

if(meshoptimizer_FOUND)
  target_sources(scene_files PRIVATE gltf/meshopt.cpp gltf/meshopt_khr.cpp)
  target_link_libraries(scene_files PUBLIC meshoptimizer::meshoptimizer)
  target_compile_definitions(scene_files PUBLIC TESSARUN_HAS_MESHOPT)
else()
  message(STATUS "meshoptimizer is missing (libmeshoptimizer-dev): this build will refuse glTF that needs it")
endif()
# Not through pkg-config, whose file in conda-forge has relative paths.
find_path(draco_include draco/compression/decode.h)
find_library(draco_library draco)
if(draco_include AND draco_library)
  target_sources(scene_files PRIVATE gltf/draco.cpp)
  target_include_directories(scene_files SYSTEM PUBLIC ${draco_include})
  target_link_libraries(scene_files PUBLIC ${draco_library})
  target_compile_definitions(scene_files PUBLIC TESSARUN_HAS_DRACO)
else()
  message(STATUS "Draco is missing (libdraco-dev): this build will refuse glTF that needs it")
endif()
