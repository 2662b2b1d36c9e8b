set(root "${PROJECT_SOURCE_DIR}/include/hantei")
file(GLOB_RECURSE headers RELATIVE "${root}" CONFIGURE_DEPENDS "${root}/*.hpp")

add_test(NAME headers.includes
         COMMAND "${CMAKE_COMMAND}" "-DROOT=${root}" -P "${CMAKE_CURRENT_SOURCE_DIR}/includes.cmake")

# Each header compiles as the only line of a file. One test takes a folder.
foreach(header IN LISTS headers)
    set(source "${CMAKE_CURRENT_BINARY_DIR}/alone/${header}.cpp")
    file(GENERATE OUTPUT "${source}" CONTENT "#include <hantei/${header}>\n")
    string(REGEX REPLACE "/.*" "" folder "${header}")
    string(REGEX REPLACE ".*\\.hpp" "top" folder "${folder}")
    list(APPEND folders ${folder})
    list(APPEND sources_${folder} "${source}")

    file(STRINGS "${root}/${header}" lines REGEX "^#include <[a-z_]+>")
    list(APPEND standard_includes ${lines})
endforeach()
list(REMOVE_DUPLICATES folders)
# These have no intrinsics of their own, which take half the time to parse.
foreach(folder IN ITEMS top check query snapshot)
    set(flags_${folder} -DHANTEI_NO_SIMD)
endforeach()
# These may use only what the broad phase declares, since that is all they get when it is compiled once.
foreach(folder IN ITEMS check query snapshot)
    list(APPEND flags_${folder} -DHANTEI_SEPARATE_COMPILATION)
endforeach()
foreach(folder IN LISTS folders)
    add_test(NAME headers.alone.${folder} COMMAND ${check_syntax} ${flags_${folder}} ${sources_${folder}})
endforeach()

# every_call.cpp is free of warnings in each standard, after the macros of <windows.h>. The standard headers
# come before those, since libstdc++ would undefine min and max.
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

# Two files that include every header link together.
list(TRANSFORM headers REPLACE "(.+)" "#include <hantei/\\1>\n" OUTPUT_VARIABLE includes)
list(JOIN includes "" includes)
file(GENERATE OUTPUT first.cpp CONTENT "${includes}int second();\nint main() { return second(); }\n")
file(GENERATE OUTPUT second.cpp CONTENT "${includes}int second() { return 0; }\n")
add_test(NAME headers.two_files COMMAND ${compile} first.cpp second.cpp -o two_files)
