find_package(benchmark REQUIRED)
find_package(Threads REQUIRED)
hantei_find_optional("the benchmarks of shapes and queries" box2d)
hantei_find_optional("the benchmark of queries" Boost)

# hantei_add_benchmark(<name> <source> <library>...) makes bench_<name>.
function(hantei_add_benchmark name source)
    hantei_add_program(bench_${name} ${source} LIBRARIES benchmark::benchmark_main ${ARGN})
endfunction()

hantei_add_benchmark(classic classic.cpp)
hantei_add_benchmark(cliffs cliffs.cpp)
hantei_add_benchmark(crowd crowd.cpp)
hantei_add_benchmark(hidden_costs hidden_costs.cpp)
hantei_add_benchmark(layouts layouts.cpp)
hantei_add_benchmark(levels levels.cpp)
hantei_add_benchmark(mover mover.cpp)
hantei_add_benchmark(moving moving.cpp)
hantei_add_benchmark(patterns patterns.cpp)
hantei_add_benchmark(positions positions.cpp)
hantei_add_benchmark(threads threads.cpp Threads::Threads)
hantei_add_benchmark(worlds worlds.cpp)

hantei_add_benchmark(hidden_costs_debug hidden_costs.cpp)
target_compile_options(bench_hidden_costs_debug PRIVATE $<IF:$<BOOL:${MSVC}>,/Od,-O0>)

if(box2d_FOUND)
    hantei_add_benchmark(shapes shapes.cpp box2d::box2d)
endif()
if(box2d_FOUND AND Boost_FOUND)
    hantei_add_benchmark(queries queries.cpp box2d::box2d Boost::boost)
endif()

add_subdirectory(race)
