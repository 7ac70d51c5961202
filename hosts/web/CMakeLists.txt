# With Emscripten this builds the package's two modules, and otherwise the program that describes its types.
set(bindings wasm/pictures.cpp wasm/runtime.cpp wasm/timeline.cpp wasm/value.cpp)
set(full_bindings wasm/guest.cpp wasm/shapes.cpp)
set(includes ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)

if(NOT EMSCRIPTEN)
  if(FLINCH_BUILD_APPS)
    find_package(nlohmann_json REQUIRED)
    add_executable(flinch_describe describe.cpp)
    target_link_libraries(flinch_describe PRIVATE flinch::flinch nlohmann_json::nlohmann_json)
    add_library(web_bindings_for_lint OBJECT ${bindings} ${full_bindings})
    target_include_directories(web_bindings_for_lint PRIVATE ${includes})
  endif()
  return()
endif()

# The library again, for size, less the CPU renderer, the C API and JSON as text.
get_target_property(core flinch_objects SOURCES)
list(FILTER core EXCLUDE REGEX "(^|/)(cpu|capi)/|json/(read|syntax|value|write)\\.|number_text|gl/passes")
list(TRANSFORM core PREPEND ${PROJECT_SOURCE_DIR}/src/)
set(demo backdrop.cpp builtin.cpp pool.cpp springy.cpp)
list(TRANSFORM demo PREPEND ${PROJECT_SOURCE_DIR}/demo/)

set(features -mbulk-memory -mnontrapping-fptoint -msign-ext)
set(CMAKE_CXX_FLAGS_RELEASE -DNDEBUG)
include_directories(SYSTEM ${PROJECT_BINARY_DIR}/dependencies)
include_directories(${includes})
add_compile_definitions(FLINCH_WITHOUT_HELP)
# Emscripten's -Oz forbids inlining, which makes the standard library's templates a fifth larger.
add_compile_options(-Oz -sINLINING_LIMIT=0 -flto ${features} -fno-exceptions -fno-rtti -fno-threadsafe-statics
  -fno-c++-static-destructors -fvisibility=hidden -fvirtual-function-elimination -fwhole-program-vtables -ffp-contract=off -fno-math-errno -fno-trapping-math)
add_library(web_core STATIC ${core} ${demo})
add_library(web_bindings OBJECT ${bindings})

find_program(wasm_opt wasm-opt REQUIRED NO_CMAKE_FIND_ROOT_PATH)
set(shrink ${CMAKE_CURRENT_SOURCE_DIR}/shrink-module.js)

file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/gl/shaders/*.glsl)

# No JavaScript is generated: src/core.ts gives a module all that it imports. `never` lists the shaders' conditions
# that its calls cannot make true.
function(flinch_add_module name never)
  set(header ${name}/gl/shaders.hpp)
  add_custom_command(OUTPUT ${header} DEPENDS ${shaders} minify-shaders.js VERBATIM
    COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/minify-shaders.js ${header} ${never} ${shaders})
  add_executable(${name} ${ARGN} ${header} ${PROJECT_SOURCE_DIR}/src/gl/passes.cpp)
  target_include_directories(${name} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name})
  set_target_properties(${name} PROPERTIES SUFFIX .wasm LINK_DEPENDS ${shrink})
  target_link_libraries(${name} PRIVATE web_bindings web_core)
  target_link_options(${name} PRIVATE -Oz --no-entry -fno-exceptions -sSTANDALONE_WASM -sERROR_ON_UNDEFINED_SYMBOLS=0
    -sWARN_ON_UNDEFINED_SYMBOLS=0 -sAUTO_JS_LIBRARIES=0 -sAUTO_NATIVE_LIBRARIES=0 -sFILESYSTEM=0 -sSUPPORT_ERRNO=0 -sSUPPORT_LONGJMP=0 -sMALLOC=emmalloc
    -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=1MB -sTOTAL_STACK=256kB)
  add_custom_command(TARGET ${name} POST_BUILD COMMAND node ${shrink} ${wasm_opt} $<TARGET_FILE:${name}>)
endfunction()

# Neither writes a field or takes straight alpha, and the smaller draws only from RGBA8 to RGBA8.
set(never WRITES==1,WRITES==2,IS_STRAIGHT)
flinch_add_module(pictures ${never},ENCODES_SOURCE,DECODES_RESULT,IS_FLOAT,FILTERS_BY_HAND)
flinch_add_module(full ${never} ${full_bindings})
