add_library(scene_exports STATIC glb.cpp overview.cpp placement.cpp ply.cpp preview.cpp)
target_link_libraries(scene_exports PUBLIC base PRIVATE image rays)
