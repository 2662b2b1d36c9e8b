#pragma once

#include <algorithm>
#include <vector>

// Callbacks only flag objects. This erases them, once the frame's checks are over.
template <class Object>
void erase_deleted(std::vector<Object>& objects) {
    const auto is_deleted = [](const Object& object) { return object.deleted; };
    objects.erase(std::remove_if(objects.begin(), objects.end(), is_deleted), objects.end());
}
