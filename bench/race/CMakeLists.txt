# The race: hantei, built as a game ships, against hand-written methods, the experts and each library that is
# found, all built with every optimisation. `race_large_objects` is the same race with objects of 256 bytes.
set(rival_sources main.cpp)
if(MSVC)
    set(rival_flags /O2 /arch:AVX2)
else()
    set(rival_flags -O3 -march=native)
    list(APPEND rival_sources expert_best.cpp expert_grid.cpp expert_loop.cpp expert_pruning.cpp)
endif()

# What the two programs need for the libraries that are found.
add_library(race_rivals INTERFACE)

# race_add_rival(<name> <library>...)
macro(race_add_rival name)
    string(TOUPPER ${name} upper)
    list(APPEND rival_sources rival_${name}.cpp)
    target_compile_definitions(race_rivals INTERFACE RACE_HAS_${upper})
    target_link_libraries(race_rivals INTERFACE ${ARGN})
endmacro()

find_package(box2d QUIET)
if(box2d_FOUND)
    race_add_rival(box2d box2d::box2d)
endif()

find_package(Bullet QUIET)
if(BULLET_FOUND)
    race_add_rival(bullet ${BULLET_COLLISION_LIBRARY} ${BULLET_MATH_LIBRARY})
    target_include_directories(race_rivals SYSTEM INTERFACE ${BULLET_INCLUDE_DIRS})
endif()

find_package(Boost QUIET)
if(Boost_FOUND)
    race_add_rival(boost Boost::boost)
    target_compile_definitions(race_rivals INTERFACE BOOST_ALLOW_DEPRECATED_HEADERS)
endif()

# Only its headers are needed; its CMake package would change the compiler's flags.
find_path(RACE_CGAL_INCLUDE_DIR CGAL/box_intersection_d.h)
if(Boost_FOUND AND RACE_CGAL_INCLUDE_DIR)
    race_add_rival(cgal)
    target_include_directories(race_rivals SYSTEM INTERFACE ${RACE_CGAL_INCLUDE_DIR})
endif()

set_source_files_properties(${rival_sources} PROPERTIES COMPILE_OPTIONS "${rival_flags}")
foreach(program race race_large_objects)
    hantei_add_program(${program} ${rival_sources} hantei.cpp scenes.cpp game_scenes.cpp LIBRARIES race_rivals)
    set_target_properties(${program} PROPERTIES EXCLUDE_FROM_ALL ON)
endforeach()
target_compile_definitions(race_large_objects PRIVATE RACE_OBJECT_BYTES=256)
