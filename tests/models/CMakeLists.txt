flinch_add_suite(models gltf_test.cpp measures.cpp models_test.cpp obj_test.cpp ply_stl_test.cpp)
target_link_libraries(models_tests PRIVATE flinch_test_program nlohmann_json::nlohmann_json)
set_tests_properties(models PROPERTIES COST 100)
