# Programs in which one file is header-only and another has HANTEI_SEPARATE_COMPILATION. Both files instantiate the
# same templates, of which the linker keeps the first copy, so each order is a test.

# Unoptimised, those templates are not inlined.
add_compile_options($<IF:$<BOOL:${MSVC}>,/Od,-O0>)

add_library(mode_header_only OBJECT checks.cpp)
target_link_libraries(mode_header_only PRIVATE hantei::hantei)
add_library(mode_separate OBJECT checks.cpp)
target_link_libraries(mode_separate PRIVATE hantei_once)
hantei_enable_warnings(mode_header_only)
hantei_enable_warnings(mode_separate)

function(hantei_add_mixed_test first second)
    hantei_add_program(${first}_first main.cpp $<TARGET_OBJECTS:mode_${first}> $<TARGET_OBJECTS:mode_${second}>
                       LIBRARIES hantei_once)
    add_test(NAME modes.${first}_first COMMAND ${first}_first)
endfunction()
hantei_add_mixed_test(header_only separate)
hantei_add_mixed_test(separate header_only)

# Without the implementation file the linker misses names that tell of the mode.
if(NOT MSVC)
    add_test(NAME modes.no_implementation
             COMMAND ${compile} "${CMAKE_CURRENT_SOURCE_DIR}/main.cpp" $<TARGET_OBJECTS:mode_separate>
                     $<TARGET_OBJECTS:mode_header_only> -o no_implementation)
    set_tests_properties(modes.no_implementation PROPERTIES
                         PASS_REGULAR_EXPRESSION "[Uu]ndefined.*compiled_once")
endif()

# In a Debug build hantei_once has -O1, at which GCC must be told to clear the AVX registers.
if(NOT MSVC AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    hantei_add_program(upper_halves upper_halves.cpp LIBRARIES hantei_once)
    add_test(NAME modes.upper_halves COMMAND upper_halves)
    set_tests_properties(modes.upper_halves PROPERTIES SKIP_RETURN_CODE 77)
endif()

# Unoptimised, the standard library itself keeps a shared library from being unloaded.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    add_library(reloaded MODULE reloaded.cpp)
    target_link_libraries(reloaded PRIVATE hantei_once)
    target_compile_options(reloaded PRIVATE -O1)
    hantei_enable_warnings(reloaded)
    add_custom_command(TARGET reloaded POST_BUILD COMMAND "${CMAKE_COMMAND}" -E copy $<TARGET_FILE:reloaded> reloaded_again.so)
    hantei_add_program(reloading reloading.cpp LIBRARIES ${CMAKE_DL_LIBS})
    add_test(NAME modes.reloading COMMAND reloading $<TARGET_FILE:reloaded> ./reloaded_again.so)
endif()
