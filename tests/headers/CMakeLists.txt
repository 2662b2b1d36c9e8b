set(root "${PROJECT_SOURCE_DIR}/include/hantei")
file(GLOB_RECURSE headers RELATIVE "${root}" CONFIGURE_DEPENDS "${root}/*.hpp")

add_test(NAME headers.includes
         COMMAND "${CMAKE_COMMAND}" "-DROOT=${root}" -P "${CMAKE_CURRENT_SOURCE_DIR}/includes.cmake")

# Each public header compiles as the only line of a file. It may use only what each api.hpp declares, since that is
# all it gets when the rest is compiled once. The vector kernels would take half the time to parse.
foreach(header IN LISTS headers)
    if(header MATCHES "^(adapters/)?[^/]+$")
        set(source "${CMAKE_CURRENT_BINARY_DIR}/alone/${header}.cpp")
        file(GENERATE OUTPUT "${source}" CONTENT "#include <hantei/${header}>\n")
        list(APPEND sources "${source}")
    endif()
    file(STRINGS "${root}/${header}" lines REGEX "^#include <[a-z_]+>")
    list(APPEND standard_includes ${lines})
endforeach()
add_test(NAME headers.alone COMMAND ${check_syntax} -DHANTEI_SEPARATE_COMPILATION -DHANTEI_NO_SIMD ${sources})

# An older standard gets one error.
add_test(NAME headers.old_standard
         COMMAND "${CMAKE_COMMAND}" "-DCOMPILE=${compile};-std=c++11;-fsyntax-only;${CMAKE_CURRENT_BINARY_DIR}/alone/debug.hpp.cpp"
                 "-DWORDS=needs C++17" -P "${PROJECT_SOURCE_DIR}/tests/compile_fail/expect_one_error.cmake")

# every_call.cpp is free of warnings in each standard, after the macros of Windows, Unreal, Qt and Apple. The
# standard headers come before those, since libstdc++ would undefine min and max.
file(STRINGS every_call.cpp lines REGEX "^#include <[a-z_]+>")
list(APPEND standard_includes ${lines})
list(REMOVE_DUPLICATES standard_includes)
list(JOIN standard_includes "\n" standard_includes)
configure_file(hostile_macros.hpp.in hostile_macros.hpp @ONLY)
foreach(standard IN ITEMS 17 20 23)
    if(cxx_std_${standard} IN_LIST CMAKE_CXX_COMPILE_FEATURES)
        add_test(NAME headers.warnings.c++${standard}
                 COMMAND ${check_syntax} ${CMAKE_CXX${standard}_STANDARD_COMPILE_OPTION} -include hostile_macros.hpp
                         "${CMAKE_CURRENT_SOURCE_DIR}/every_call.cpp")
    endif()
endforeach()

# Two files that include every header link together. One has those macros first.
list(TRANSFORM headers REPLACE "(.+)" "#include <hantei/\\1>\n" OUTPUT_VARIABLE includes)
list(JOIN includes "" includes)
file(GENERATE OUTPUT first.cpp
     CONTENT "#include \"hostile_macros.hpp\"\n${includes}int second();\nint main() { return second(); }\n")
file(GENERATE OUTPUT second.cpp CONTENT "${includes}int second() { return 0; }\n")
add_test(NAME headers.two_files COMMAND ${compile} first.cpp second.cpp -o two_files)

# X11's headers define hundreds of plain words as macros. SDL's <SDL_syswm.h> includes them.
hantei_find_optional("the test of its macros" X11)
hantei_find_optional("the test of its macros" SDL2)
if(X11_FOUND AND SDL2_FOUND)
    file(GENERATE OUTPUT after_x11.cpp
         CONTENT "#include <X11/Xlib.h>\n#include <X11/Xutil.h>\n#include <SDL_syswm.h>\n${includes}")
    set(folders "${X11_X11_INCLUDE_PATH};$<TARGET_PROPERTY:SDL2::SDL2,INTERFACE_INCLUDE_DIRECTORIES>")
    add_test(NAME headers.after_x11 COMMAND ${check_syntax} "-idirafter$<JOIN:${folders},;-idirafter>" after_x11.cpp
             COMMAND_EXPAND_LISTS)
endif()
