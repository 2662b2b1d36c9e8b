add_library(platformer_game STATIC
            autopilot.cpp collision.cpp controls.cpp game.cpp level_file.cpp platforms.cpp rules.cpp)
target_link_libraries(platformer_game PUBLIC hantei_once)
target_compile_definitions(platformer_game PRIVATE PLATFORMER_LEVEL="${CMAKE_CURRENT_SOURCE_DIR}/level.txt")
hantei_enable_warnings(platformer_game)
set_target_properties(platformer_game PROPERTIES UNITY_BUILD ON)

hantei_add_program(platformer_headless headless.cpp LIBRARIES platformer_game)
add_dependencies(all_examples platformer_headless)
add_test(NAME examples.platformer_headless COMMAND platformer_headless)

# platformer_rejects(<name> <text of a level> <error after the file's name>)
function(platformer_rejects name text error)
    file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/${name}.txt" "${text}")
    add_test(NAME examples.platformer_rejects_${name} COMMAND platformer_headless ${name}.txt)
    set_tests_properties(examples.platformer_rejects_${name} PROPERTIES PASS_REGULAR_EXPRESSION "${name}.txt${error}")
endfunction()

platformer_rejects(unknown_tile "map\n@?F\n" ":2: unknown tile '\\?'")
platformer_rejects(short_row "map\n@.F\n##\n" ":3: this row has 2 tiles, but the first has 3")
platformer_rejects(bad_number "lift 1 2 wide\n" ":1: expected WIDTH")
platformer_rejects(no_goal "map\n@..\n" ": the map has no goal")

hantei_find_optional("the window of platformer" SDL2 2.0.22)
if(SDL2_FOUND)
    hantei_add_program(platformer backdrop.cpp draw.cpp main.cpp sprites.cpp
                       LIBRARIES platformer_game $<TARGET_NAME_IF_EXISTS:SDL2::SDL2main> SDL2::SDL2)
    set_target_properties(platformer PROPERTIES UNITY_BUILD ON)
    add_dependencies(all_examples platformer)
    add_test(NAME examples.platformer COMMAND platformer 3 picture.bmp)
    set_tests_properties(examples.platformer PROPERTIES ENVIRONMENT SDL_VIDEODRIVER=dummy)
endif()
