// The instruction sets that a test can run here.
#pragma once

#include <cstddef>
#include <hantei/simd/cpu.hpp>
#include <vector>

namespace support {

inline std::vector<hantei::Simd> supported_kernels() {
    using hantei::Simd;
    std::vector<Simd> kernels;
    for (const Simd simd : {Simd::scalar, Simd::sse2, Simd::avx2, Simd::avx512, Simd::neon, Simd::wasm}) {
        if (hantei::supported(simd)) kernels.push_back(simd);
    }
    return kernels;
}

inline const char* name_of(hantei::Simd simd) {
    const char* const names[] = {"best", "scalar", "sse2", "avx2", "avx512", "neon", "wasm"};
    return names[static_cast<std::size_t>(simd)];
}

}  // namespace support
