include(embed.cmake)

add_library(page STATIC form.cpp)
target_link_libraries(page PUBLIC base PRIVATE Boost::headers)

find_file(TESSARUN_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js DOC "Chart.js 3, for reports")
if(NOT TESSARUN_CHART_JS)
  message(STATUS "Chart.js not found, so HTML reports will lack their charts; "
    "install libjs-chart.js or set TESSARUN_CHART_JS")
endif()
embed_text(page chart_js "${TESSARUN_CHART_JS}")
embed_text(page report_css report.css)
