// What hantei said about a misuse.
#pragma once

#include <hantei/core/result.hpp>
#include <string>

namespace support {

// Whether `misuse()` raises an Error whose message has the usual form and contains `words`.
template <class Misuse>
bool raises(const char* words, Misuse misuse) {
    try {
        misuse();
    } catch (const hantei::Error& error) {
        const std::string message = error.what();
        return message.rfind("hantei: ", 0) == 0 && message.find("; ") != std::string::npos &&
               message.find(words) != std::string::npos;
    }
    return false;
}

}  // namespace support
