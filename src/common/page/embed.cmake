include_guard(GLOBAL)

function(add_embedded_source target name definition)
  set(root "${CMAKE_CURRENT_BINARY_DIR}/${target}_texts")
  file(CONFIGURE OUTPUT "${root}/embedded/${name}.hpp" @ONLY CONTENT [[
#pragma once
#include <string_view>
namespace tessarun::embedded {
extern const std::string_view @name@;
}
]])
  file(CONFIGURE OUTPUT "${root}/embedded/${name}.cpp" @ONLY CONTENT [[
#include "embedded/@name@.hpp"
#pragma GCC diagnostic ignored "-Woverlength-strings"
using namespace std::string_view_literals;
const std::string_view tessarun::embedded::@name@ = @definition@sv;
]])
  target_sources(${target} PRIVATE "${root}/embedded/${name}.cpp")
  target_include_directories(${target} PRIVATE "${root}")
endfunction()

# Compiles the text of `file` into `target`, as the std::string_view tessarun::embedded::<name>
# that "embedded/<name>.hpp" declares. A `file` that find_file() did not find gives empty text.
function(embed_text target name file)
  set(text "")
  if(file)
    get_filename_component(file "${file}" ABSOLUTE)
    file(READ "${file}" text)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  endif()
  add_embedded_source(${target} ${name} "R\"embedded_text(${text})embedded_text\"")
endfunction()

# The same for any bytes.
function(embed_bytes target name file)
  set(digits "")
  if(file)
    file(READ "${file}" digits HEX)
    string(REGEX REPLACE ".." "\\\\x\\0" digits "${digits}")
  endif()
  add_embedded_source(${target} ${name} "\"${digits}\"")
endfunction()
