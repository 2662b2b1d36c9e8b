# Each "#ifdef NAME  // words" of a file is a test: with NAME defined there is one error, which has those words.
# With none defined, the file compiles.
function(hantei_add_mistakes file control)
    set(source "${CMAKE_CURRENT_SOURCE_DIR}/${file}")
    set(command ${compile} ${ARGN} -fsyntax-only "${source}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${source}")

    add_test(NAME compile_fail.${control} COMMAND ${command})

    file(STRINGS "${source}" mistakes REGEX "^#ifdef ")
    foreach(mistake IN LISTS mistakes)
        string(REGEX MATCH "^#ifdef ([A-Z_]+) +// (.+)" _ "${mistake}")
        string(TOLOWER "${CMAKE_MATCH_1}" name)
        add_test(NAME compile_fail.${name}
                 COMMAND "${CMAKE_COMMAND}" "-DCOMPILE=${command};-D${CMAKE_MATCH_1}" "-DWORDS=${CMAKE_MATCH_2}"
                         -P "${CMAKE_CURRENT_SOURCE_DIR}/expect_one_error.cmake")
    endforeach()
endfunction()

hantei_add_mistakes(mistakes.cpp no_mistake ${precompiled})
hantei_add_mistakes(traps.cpp no_trap ${precompiled})
get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES FIXTURES_REQUIRED precompiled)
