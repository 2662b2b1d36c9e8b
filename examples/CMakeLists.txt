add_custom_target(all_examples)

# hantei_add_example(<name> [ARGUMENTS <for its test>...] [LIBRARIES <library>...]) builds <name>.cpp.
# Each example checks its own outcome, and so serves as a test.
function(hantei_add_example name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "ARGUMENTS;LIBRARIES")
    hantei_add_program(${name} ${name}.cpp LIBRARIES hantei_once ${arg_LIBRARIES})
    add_dependencies(all_examples ${name})
    add_test(NAME examples.${name} COMMAND ${name} ${arg_ARGUMENTS})
endfunction()

hantei_add_example(terminal_shooter ARGUMENTS 60)
add_custom_target(demo COMMAND terminal_shooter USES_TERMINAL)

hantei_add_example(particles)

hantei_find_optional("the example entt_registry" EnTT)
if(EnTT_FOUND)
    hantei_add_example(entt_registry LIBRARIES EnTT::EnTT)
endif()

add_subdirectory(bullet_hell)
add_subdirectory(platformer)
add_subdirectory(samples)
