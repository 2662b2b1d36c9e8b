// Integers wider than the hardware's, in portable C++.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace hantei::detail {

// A signed two's complement integer. Its users choose a width at which nothing overflows.
template <std::size_t Bits>
class WideInt {
public:
    WideInt() = default;

    template <class Integer>
    explicit WideInt(Integer value) {
        using Extended = std::conditional_t<std::is_signed_v<Integer>, std::int64_t, std::uint64_t>;
        const auto bits = static_cast<std::uint64_t>(static_cast<Extended>(value));
        const bool negative = std::is_signed_v<Integer> && (bits >> 63) != 0;
        limbs_[0] = static_cast<std::uint32_t>(bits);
        limbs_[1] = static_cast<std::uint32_t>(bits >> 32);
        for (std::size_t i = 2; i < size; ++i) limbs_[i] = negative ? ~std::uint32_t{0} : 0;
    }

    friend WideInt operator+(const WideInt& a, const WideInt& b) { return add(a, b, 0); }
    friend WideInt operator-(const WideInt& a, const WideInt& b) { return add(a, b, ~std::uint32_t{0}); }

    friend WideInt operator*(const WideInt& a, const WideInt& b) {
        WideInt product;
        for (std::size_t i = 0; i < size; ++i) {
            std::uint64_t carry = 0;
            for (std::size_t j = 0; i + j < size; ++j) {
                carry += std::uint64_t{a.limbs_[i]} * b.limbs_[j] + product.limbs_[i + j];
                product.limbs_[i + j] = static_cast<std::uint32_t>(carry);
                carry >>= 32;
            }
        }
        return product;
    }

    friend bool operator<(const WideInt& a, const WideInt& b) { return (a - b).limbs_[size - 1] >> 31 != 0; }
    friend bool operator<=(const WideInt& a, const WideInt& b) { return !(b < a); }

private:
    static constexpr std::size_t size = Bits / 32;

    // With all bits of `flip` set this is a + ~b + 1, which is a - b.
    static WideInt add(const WideInt& a, const WideInt& b, std::uint32_t flip) {
        WideInt sum;
        std::uint64_t carry = flip & 1;
        for (std::size_t i = 0; i < size; ++i) {
            carry += std::uint64_t{a.limbs_[i]} + (b.limbs_[i] ^ flip);
            sum.limbs_[i] = static_cast<std::uint32_t>(carry);
            carry >>= 32;
        }
        return sum;
    }

    std::uint32_t limbs_[size] = {};
};

}  // namespace hantei::detail
