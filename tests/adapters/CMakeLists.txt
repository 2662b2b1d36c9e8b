# Each adapter against the real library. SDL2 and SDL3 cannot share a program.
function(hantei_add_adapter_test name library)
    hantei_add_program(adapter_${name} ${name}.cpp LIBRARIES hantei_once hantei_catch2 ${library})
    add_test(NAME adapters.${name} COMMAND adapter_${name})
endfunction()

hantei_find_optional("the test of its adapter" SDL2 2.0.22)
if(SDL2_FOUND)
    hantei_add_adapter_test(sdl2 SDL2::SDL2)
endif()

hantei_find_optional("the test of its adapter" SDL3)
if(SDL3_FOUND)
    hantei_add_adapter_test(sdl3 SDL3::SDL3)
endif()

hantei_find_optional("the test of its adapter" SFML 2 COMPONENTS system)
if(SFML_FOUND)
    hantei_add_adapter_test(sfml2 sfml-system)
endif()

hantei_find_optional("the test of its vectors" glm)
if(glm_FOUND)
    hantei_add_adapter_test(glm glm::glm)
endif()

hantei_find_optional("the test of its views" EnTT)
if(EnTT_FOUND)
    hantei_add_adapter_test(entt EnTT::EnTT)
endif()

# Clang before 16 cannot compile the views of libstdc++.
if(cxx_std_20 IN_LIST CMAKE_CXX_COMPILE_FEATURES AND
   NOT (CMAKE_CXX_COMPILER_ID MATCHES "Clang" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16))
    hantei_add_adapter_test(ranges "")
    set_target_properties(adapter_ranges PROPERTIES CXX_STANDARD 20)
endif()
