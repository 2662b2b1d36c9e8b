# A Debug game that links hantei::compiled, in a program and in a plug-in.
add_executable(compiled_consumer ../main.cpp)
add_library(plug_in MODULE ../main.cpp)
add_custom_command(TARGET compiled_consumer POST_BUILD COMMAND compiled_consumer)

# The compiler itself says what it was given, as it reads each file.
set(probe "${CMAKE_CURRENT_LIST_DIR}/flags_probe.hpp")
foreach(target IN ITEMS compiled_consumer plug_in hantei_compiled)
    target_compile_options(${target} PRIVATE "$<IF:$<BOOL:${MSVC}>,/FI${probe},SHELL:-include \"${probe}\">")
endforeach()
target_compile_definitions(hantei_compiled PRIVATE IS_THE_LIBRARY)

target_link_libraries(compiled_consumer PRIVATE hantei::compiled)
target_link_libraries(plug_in PRIVATE hantei::compiled)

# The library follows the runtime library of the game's targets. Other compilers than MSVC ignore that choice.
set_target_properties(compiled_consumer plug_in PROPERTIES MSVC_RUNTIME_LIBRARY MultiThreadedDebug)
function(expect_the_games_runtime)
    get_target_property(runtime hantei_compiled MSVC_RUNTIME_LIBRARY)
    if(NOT runtime STREQUAL "MultiThreadedDebug")
        message(FATAL_ERROR "hantei::compiled has the runtime library ${runtime}")
    endif()
endfunction()
cmake_language(DEFER CALL expect_the_games_runtime)
