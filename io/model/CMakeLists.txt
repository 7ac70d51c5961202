# Model files. They are part of flinch_io.
foreach(package assimp glm nlohmann_json)
  find_package(${package} REQUIRED)
endforeach()

target_sources(flinch_io PRIVATE assimp_import.cpp reader.cpp writer.cpp)
target_link_libraries(flinch_io PRIVATE glm::glm nlohmann_json::nlohmann_json)

add_executable(flinch-importer ../importer/assimp_mesh.cpp ../importer/main.cpp)
target_include_directories(flinch-importer PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(flinch-importer PRIVATE assimp::assimp glm::glm)
add_dependencies(flinch_io flinch-importer)
install(TARGETS flinch-importer)
