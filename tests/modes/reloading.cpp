// Makes a state with one copy of a shared library, unloads that, and goes on with another copy.
// Usage: reloading FIRST SECOND
#include <dlfcn.h>

#include <cstdio>
#include <string>

struct State;

namespace {

template <class Function>
Function* find(void* library, const char* name) {
    return reinterpret_cast<Function*>(dlsym(library, name));
}

int fail(const std::string& what) {
    std::puts(what.c_str());
    return 1;
}

}  // namespace

int main(int argc, char** argv) {
    // Both are loaded at once, so that the second cannot take the place of the first.
    void* const first = argc == 3 ? dlopen(argv[1], RTLD_NOW) : nullptr;
    void* const second = first ? dlopen(argv[2], RTLD_NOW) : nullptr;
    if (!second) return fail("The libraries cannot be loaded.");
    State* const state = find<State*()>(first, "make_state")();
    if (!find<bool(State*)>(first, "play")(state)) return fail("The first library's answers are wrong.");
    dlclose(first);
    if (dlopen(argv[1], RTLD_NOW | RTLD_NOLOAD)) return fail("The first library is still loaded.");
    if (!find<bool(State*)>(second, "play")(state)) return fail("The second library's answers are wrong.");
    find<void(State*)>(second, "destroy_state")(state);
    return 0;
}
