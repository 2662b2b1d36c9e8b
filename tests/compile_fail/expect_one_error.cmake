# Runs COMPILE, which must report exactly one error: a message of hantei's that has WORDS. Where the language
# itself refuses the code, WORDS is "names NAME", and the compiler's own errors must mention that.
set(ENV{LC_ALL} C)
execute_process(COMMAND ${COMPILE} ERROR_VARIABLE output)

string(REPLACE ";" "," text "${output}")
string(REGEX MATCHALL "error: [^\n]*" errors "${text}")
list(LENGTH errors count)
string(FIND "${errors}" "${WORDS}" position)
if(WORDS MATCHES "^names (.+)")
    if(count EQUAL 0 OR NOT text MATCHES "${CMAKE_MATCH_1}")
        message(FATAL_ERROR "Expected an error that ${WORDS}, and got:\n${output}")
    endif()
elseif(NOT count EQUAL 1 OR NOT errors MATCHES "hantei: " OR position EQUAL -1)
    message(FATAL_ERROR "Expected one error with \"${WORDS}\", and got ${count}:\n${output}")
endif()
