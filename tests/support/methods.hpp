// The methods of the broad phase, for tests that steer the planner.
#pragma once

#include <cstddef>
#include <hantei/broadphase/problem.hpp>
#include <string>

namespace support {

using hantei::detail::Method;
using hantei::detail::PlannerHooks;

inline constexpr Method all_methods[] = {Method::brute_force, Method::grid, Method::strips, Method::halves,
                                         Method::lookup};

inline const char* name_of(Method method) {
    const char* const names[] = {"brute force", "grid", "strips", "halves", "lookup"};
    return names[static_cast<std::size_t>(method)];
}

// Such as "grid, strips".
inline std::string names_of(hantei::detail::MethodSet methods) {
    std::string names;
    for (const Method method : all_methods) {
        if (methods.has(method)) names.append(names.empty() ? "" : ", ").append(name_of(method));
    }
    return names;
}

inline PlannerHooks forcing(Method method) {
    PlannerHooks hooks;
    hooks.forced = method;
    return hooks;
}

}  // namespace support
