add_library(bullet_hell_game STATIC autopilot.cpp enemies.cpp game.cpp hits.cpp player.cpp)
target_link_libraries(bullet_hell_game PUBLIC hantei_once)
hantei_enable_warnings(bullet_hell_game)
set_target_properties(bullet_hell_game PROPERTIES UNITY_BUILD ON)

hantei_add_program(bullet_hell_headless headless.cpp LIBRARIES bullet_hell_game)
add_dependencies(all_examples bullet_hell_headless)
add_test(NAME examples.bullet_hell_headless COMMAND bullet_hell_headless 200 3000)
# A game in which some kind of hit never happened would prove too little.
set_tests_properties(examples.bullet_hell_headless PROPERTIES FAIL_REGULAR_EXPRESSION "[\n ]0 [a-z]")

hantei_find_optional("the window of bullet_hell" SDL2 2.0.22)
if(SDL2_FOUND)
    hantei_add_program(bullet_hell draw.cpp main.cpp
                       LIBRARIES bullet_hell_game $<TARGET_NAME_IF_EXISTS:SDL2::SDL2main> SDL2::SDL2)
    set_target_properties(bullet_hell PROPERTIES UNITY_BUILD ON)
    add_dependencies(all_examples bullet_hell)
    add_test(NAME examples.bullet_hell COMMAND bullet_hell 3)
    set_tests_properties(examples.bullet_hell PROPERTIES ENVIRONMENT SDL_VIDEODRIVER=dummy)
endif()
