add_library(scene_exports STATIC
  glb.cpp glb_materials.cpp overview.cpp page.cpp placement.cpp ply.cpp preview.cpp)
target_link_libraries(scene_exports PUBLIC image materials threads PRIVATE page rays)

find_file(TESSARUN_THREE_JS three.min.js PATHS $ENV{CONDA_PREFIX}/share/threejs/build /usr/share/javascript/three
  DOC "three.js, for HTML pages")
if(NOT TESSARUN_THREE_JS)
  message(STATUS "three.js not found, so lit meshes cannot be written as HTML pages; "
    "install libjs-three or set TESSARUN_THREE_JS")
endif()

embed_text(scene_exports three_js "${TESSARUN_THREE_JS}")
embed_text(scene_exports page_html page/page.html)
embed_text(scene_exports page_model_js page/model.js)
embed_text(scene_exports page_surface_js page/surface.js)
embed_text(scene_exports page_walker_js page/walker.js)
embed_text(scene_exports page_main_js page/main.js)
