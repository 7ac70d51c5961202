flinch_add_suite(models models_test.cpp)
target_link_libraries(models_tests PRIVATE flinch_test_program nlohmann_json::nlohmann_json)
set_tests_properties(models PROPERTIES COST 100)
