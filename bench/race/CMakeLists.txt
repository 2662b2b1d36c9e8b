# The race: hantei, built as a game ships, against hand-written methods and each library that is found, all
# built with every optimisation.
if(MSVC)
    set(rival_flags /O2 /arch:AVX2)
else()
    set(rival_flags -O3 -march=native)
endif()

hantei_add_program(race main.cpp hantei.cpp scenes.cpp game_scenes.cpp)
set_target_properties(race PROPERTIES EXCLUDE_FROM_ALL ON)
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS "${rival_flags}")

# race_add_rival(<name> <library>...)
function(race_add_rival name)
    string(TOUPPER ${name} upper)
    target_sources(race PRIVATE rival_${name}.cpp)
    target_compile_definitions(race PRIVATE RACE_HAS_${upper})
    target_link_libraries(race PRIVATE ${ARGN})
    set_source_files_properties(rival_${name}.cpp PROPERTIES COMPILE_OPTIONS "${rival_flags}")
endfunction()

find_package(box2d QUIET)
if(box2d_FOUND)
    race_add_rival(box2d box2d::box2d)
endif()

find_package(Bullet QUIET)
if(BULLET_FOUND)
    race_add_rival(bullet ${BULLET_COLLISION_LIBRARY} ${BULLET_MATH_LIBRARY})
    target_include_directories(race SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
endif()

find_package(Boost QUIET)
if(Boost_FOUND)
    race_add_rival(boost Boost::boost)
    target_compile_definitions(race PRIVATE BOOST_ALLOW_DEPRECATED_HEADERS)
endif()

# Only its headers are needed; its CMake package would change the compiler's flags.
find_path(RACE_CGAL_INCLUDE_DIR CGAL/box_intersection_d.h)
if(Boost_FOUND AND RACE_CGAL_INCLUDE_DIR)
    race_add_rival(cgal)
    target_include_directories(race SYSTEM PRIVATE ${RACE_CGAL_INCLUDE_DIR})
endif()
