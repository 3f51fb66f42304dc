include(embed.cmake)

add_library(page STATIC form.cpp)
target_link_libraries(page PUBLIC base PRIVATE Boost::headers)

embed_text(page figures_js figures.js)
embed_text(page report_css report.css)

if(has_scenes)
  add_library(drawing STATIC drawing.cpp raster.cpp)
  pkg_check_modules(freetype REQUIRED IMPORTED_TARGET freetype2)
  target_link_libraries(drawing PUBLIC image PRIVATE Boost::headers PkgConfig::freetype)
  find_file(TESSARUN_FONT NAMES DejaVuSans.ttf Ubuntu-R.ttf
    PATHS /usr/share/fonts/truetype/dejavu $ENV{CONDA_PREFIX}/fonts DOC "A TrueType font, for plans as PNG")
  if(NOT TESSARUN_FONT)
    message(STATUS "no font found, so daylight reports cannot be written as PNG; "
      "install fonts-dejavu-core or set TESSARUN_FONT")
  endif()
  embed_bytes(drawing font "${TESSARUN_FONT}")
endif()
