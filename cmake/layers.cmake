# Fails if a source file includes from a folder or a library that its own folder may not use. The build runs it as
# a script, with `root` set. Any folder may use itself, the public headers and the standard library.
cmake_minimum_required(VERSION 4.4)

set(layers
  "include/flinch:"
  "src/base:"
  "src/field: base"
  "src/effects: base field"
  "src/scene: base effects"
  "src/json: base effects nlohmann"
  "src/motion: base effects glm"
  "src/cpu: base field hwy"
  "src/surface: base field effects cpu glm hwy"
  "src/gl: base field surface GLES3"
  "src/capi: base json"
  "demo: glm"
  "headless: epoxy"
  "io/color: io glm"
  "io/tags: io fmt libxml"
  "io/picture: io io/tags demo fmt gio jxl libheif webp"
  "io: io/color io/tags demo fmt sys vips"
  "io/model: demo io io/model/gltf fmt glm nlohmann"
  "io/model/gltf: io io/model draco/compression fmt glm nlohmann"
  "io/video: io io/color io/tags fmt glm libavcodec libavformat libavutil libswresample libswscale"
  "hosts/frei0r: io fmt"
  "hosts/web/wasm: base field effects json gl demo GLES3"
  "examples: epoxy"
  "apps/viewer: demo headless io backends epoxy fmt fontconfig"
  "apps/cli: demo headless io apps/viewer CLI fmt nlohmann pango sys")

foreach(layer IN LISTS layers)
  string(REGEX REPLACE ":? " ";" allowed "${layer} ")
  list(POP_FRONT allowed folder)
  string(REGEX REPLACE "^src/" "" own ${folder})
  list(APPEND allowed ${own} flinch)
  file(GLOB files RELATIVE ${root} ${root}/${folder}/*.[ch] ${root}/${folder}/*.[ch]pp)
  foreach(file IN LISTS files)
    file(STRINGS ${root}/${file} lines REGEX "^#include [<\"][^>\"]*/")
    foreach(line IN LISTS lines)
      string(REGEX REPLACE "^#include .([^>\"]*)/.*" "\\1" used "${line}")
      string(REGEX REPLACE "^glm/.*" glm used ${used})
      if(NOT used IN_LIST allowed)
        message(SEND_ERROR "${file}: ${folder} may not use ${used}; see the layers in docs/architecture.md")
      endif()
    endforeach()
  endforeach()
endforeach()
