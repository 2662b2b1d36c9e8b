# A program for each release, which uses all that the release promised. Each changes only by the changelog's
# upgrade steps.
find_package(Threads REQUIRED)

# They make hundreds of different calls, so optimising them would be slow. Other tests cover optimised code.
add_compile_options($<IF:$<BOOL:${MSVC}>,/Od,-O0>)

hantei_add_program(released_v1_0 v1_0.cpp LIBRARIES Threads::Threads)
add_test(NAME released.v1_0 COMMAND released_v1_0)

# A macro holds for a whole program, so these two small builds test the macros alone.
foreach(macro no_simd force_simd)
    string(TOUPPER ${macro} upper)
    hantei_add_program(released_v1_0_${macro} v1_0.cpp LIBRARIES Threads::Threads)
    target_compile_definitions(released_v1_0_${macro} PRIVATE RELEASED_TEST_${upper})
    add_test(NAME released.v1_0.${macro} COMMAND released_v1_0_${macro})
endforeach()

# The program of 1.0 is header-only, so this one can save time by compiling once, as 1.1 allows.
hantei_add_program(released_v1_1 v1_1.cpp LIBRARIES hantei_once Threads::Threads)
add_test(NAME released.v1_1 COMMAND released_v1_1)

hantei_add_program(released_v1_1_macros v1_1.cpp)
target_compile_definitions(released_v1_1_macros PRIVATE RELEASED_TEST_MACROS)
add_test(NAME released.v1_1.macros COMMAND released_v1_1_macros)
