# Runs COMPILE, which must report exactly one error: a message of hantei's that has WORDS.
set(ENV{LC_ALL} C)
execute_process(COMMAND ${COMPILE} ERROR_VARIABLE output)

string(REPLACE ";" "," text "${output}")
string(REGEX MATCHALL "error: [^\n]*" errors "${text}")
list(LENGTH errors count)
string(FIND "${errors}" "${WORDS}" position)
if(NOT count EQUAL 1 OR NOT errors MATCHES "hantei: " OR position EQUAL -1)
    message(FATAL_ERROR "Expected one error with \"${WORDS}\", and got ${count}:\n${output}")
endif()
