include(../cmake/catch2.cmake)
find_package(Threads REQUIRED)

# The packaging tests and most rows of tools/matrix go without, as users do.
add_compile_definitions(HANTEI_ENABLE_ASSERTS)
# Forced inlining would take most of the time to compile. The examples and tools/matrix keep it.
add_compile_definitions(HANTEI_DETAIL_NO_FORCED_INLINE)

# One program holds the Catch2 tests. CTest runs it once for each source file, by Catch2's file tags.
file(GLOB unit_sources CONFIGURE_DEPENDS check/*.cpp broadphase/*.cpp narrowphase/*.cpp patterns/*.cpp mover/*.cpp)
set(first_source "${CMAKE_CURRENT_SOURCE_DIR}/broadphase/layouts.cpp")
set(other_sources ${unit_sources})
list(REMOVE_ITEM other_sources "${first_source}")

add_library(linked_first OBJECT "${first_source}")
target_link_libraries(linked_first PUBLIC hantei_once hantei_catch2 Threads::Threads)
hantei_enable_warnings(linked_first)
# Optimising all the tests would take long. So only the broad phase and this file are optimised, and the others use
# its copy of the snapshots and of the reference loop.
target_compile_options(linked_first PRIVATE ${hantei_optimise_a_little})
if(CMAKE_CXX_FLAGS_DEBUG MATCHES "-fsanitize")
    target_compile_definitions(linked_first PUBLIC HANTEI_TESTS_SANITIZED)
endif()

hantei_add_program(unit_tests ${other_sources} LIBRARIES linked_first)
if(NOT CMAKE_UNITY_BUILD)
    target_precompile_headers(unit_tests PRIVATE <hantei/hantei.hpp> support/catch.hpp)
endif()
list(TRANSFORM unit_sources REPLACE ".*/(.*)\\.cpp" "\\1" OUTPUT_VARIABLE unit_names)
list(REMOVE_DUPLICATES unit_names)
foreach(name IN LISTS unit_names)
    add_test(NAME unit.${name} COMMAND unit_tests --filenames-as-tags "[#${name}]")
endforeach()

file(GLOB golden_sources CONFIGURE_DEPENDS golden/*.cpp)
hantei_add_program(golden ${golden_sources} LIBRARIES hantei_once)
target_include_directories(golden PRIVATE .)
add_test(NAME golden COMMAND golden)

add_subdirectory(adapters)
add_subdirectory(packaging)
add_subdirectory(released)

# These tests call the compiler themselves, with GCC's options.
if(NOT MSVC)
    separate_arguments(compile NATIVE_COMMAND "${CMAKE_CXX_FLAGS}")
    list(PREPEND compile "${CMAKE_CXX_COMPILER}")
    list(APPEND compile -std=c++${CMAKE_CXX_STANDARD} "-I${PROJECT_SOURCE_DIR}/include" -DHANTEI_ENABLE_ASSERTS)
    if(CMAKE_OSX_SYSROOT)
        list(APPEND compile -isysroot "${CMAKE_OSX_SYSROOT}")
    endif()
    set(check_syntax ${compile} -fsyntax-only ${hantei_warnings} $<IF:$<BOOL:${HANTEI_WERROR}>,-Werror,-Wno-error>)

    # A file that includes <hantei/hantei.hpp> is checked faster with ${precompiled}, which needs this fixture.
    # GCC ignores a precompiled header unless -Wpedantic is the same as when it was made.
    set(header "${CMAKE_CURRENT_BINARY_DIR}/precompiled.hpp")
    file(GENERATE OUTPUT "${header}" CONTENT "#include <hantei/hantei.hpp>\n")
    add_test(NAME precompile COMMAND ${compile} -Wpedantic -x c++-header "${header}" -o "${header}.gch")
    set_tests_properties(precompile PROPERTIES FIXTURES_SETUP precompiled)
    set(precompiled -Wpedantic -include "${header}")

    add_subdirectory(compile_fail)
    add_subdirectory(docs)
    add_subdirectory(headers)
endif()

add_subdirectory(modes)
