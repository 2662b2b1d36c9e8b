// The memory of one call. It comes from the stack while that lasts, and then from blocks that a Checker keeps
// for its next call.
#pragma once

#include <cstring>
#include <new>

#include "memory.hpp"

namespace hantei::detail {

// A block is reused for one purpose only, so it soon has the size which that purpose needs.
enum class Purpose {
    first_handles,
    second_handles,
    copies,
    snapshots,
    pieces,
    piece_rows,
    work,
    pairs,
    actors,
    contacts,
    results,
    more_results,
    first_list,
    more_first_list,
    second_list,
    more_second_list
};

// The blocks that a Checker keeps between calls. A call takes those that it uses out of the pool, so one that
// a callback makes meanwhile gets blocks of its own.
struct BlockPool {
    struct Node : BlockHeader<Node> {
        Node* next = nullptr;
        Purpose purpose{};
    };

    BlockPool() = default;
    BlockPool(BlockPool&& other) noexcept : first(std::exchange(other.first, nullptr)) {}
    BlockPool& operator=(BlockPool other) noexcept {
        std::swap(first, other.first);
        return *this;
    }
    ~BlockPool() {
        while (first) std::exchange(first, first->next)->destroy();
    }

    Node* first = nullptr;
};

class Scratch {
public:
    // Without a `pool`, the blocks are freed when the call ends.
    // NOLINTNEXTLINE(*-member-init): clearing the stack area would cost more than a small check
    HANTEI_DETAIL_INLINE explicit Scratch(const Memory& memory, BlockPool* pool = nullptr)
        : memory_(memory), pool_(pool) {}
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    HANTEI_DETAIL_INLINE ~Scratch() {
        if (HANTEI_DETAIL_UNLIKELY(held_ != nullptr)) release();
        HANTEI_DETAIL_UNPOISON(stack_, sizeof stack_);
    }

    // Returns at least `bytes`. Asking again for the same purpose invalidates the earlier arena.
    HANTEI_DETAIL_INLINE Arena take(Purpose purpose, Bytes bytes) {
        bytes = bytes_for<std::byte>(bytes);
        if (bytes > sizeof stack_ - stack_used_) return acquire(purpose, bytes).poisoned();
        const Arena arena(stack_ + stack_used_, static_cast<std::size_t>(bytes));
        stack_used_ += static_cast<std::size_t>(bytes);
        return arena.poisoned();
    }

    // The same, for code that is compiled once and calls it through a FunctionRef.
    Arena operator()(Purpose purpose, Bytes bytes) { return take(purpose, bytes); }

    template <class T>
    T* take_array(Purpose purpose, std::size_t count) {
        return take(purpose, bytes_for<T>(count)).template take<T>(count);
    }

private:
    using Node = BlockPool::Node;

    static constexpr std::size_t stack_bytes = 8192;

    // A block gets 4% more than is asked for, so that a set which grows a little in each frame does not
    // allocate in each frame.
    static constexpr Bytes headroom_divisor = 25;

    // This call's block for `purpose`, or else the pool's. If that is too small, it allocates one.
    HANTEI_DETAIL_NOINLINE Arena acquire(Purpose purpose, Bytes bytes) {
        Node* node = extract(held_, purpose);
        if (!node && pool_) node = extract(pool_->first, purpose);
        if (node && !node->arena().fits(bytes)) std::exchange(node, nullptr)->destroy();
        if (!node) node = Node::make(memory_, bytes + bytes / headroom_divisor);
        node->purpose = purpose;
        node->next = std::exchange(held_, node);
        HANTEI_DETAIL_ASSERT(node->arena().fits(bytes));
        return node->arena();
    }

    // Returns null if the list has no block for this purpose.
    static Node* extract(Node*& list, Purpose purpose) {
        Node** link = &list;
        while (*link && (*link)->purpose != purpose) link = &(*link)->next;
        return *link ? std::exchange(*link, (*link)->next) : nullptr;
    }

    HANTEI_DETAIL_NOINLINE void release() {
        BlockPool discarded;
        Node*& list = (pool_ ? *pool_ : discarded).first;
        while (Node* const node = held_) held_ = std::exchange(node->next, std::exchange(list, node));
    }

    alignas(cache_line) std::byte stack_[stack_bytes];
    std::size_t stack_used_ = 0;
    Node* held_ = nullptr;
    Memory memory_;
    BlockPool* pool_;
};

// A growing array of trivial items, for hits that must all be found before the first is delivered. The first
// few lie within the object. After that, each growth copies them from one of two scratch blocks to the other.
template <class Item>
class HitBuffer {
public:
    static constexpr std::size_t first_capacity = 128;

    // NOLINTNEXTLINE(*-member-init): clearing the items would cost more than a small query
    HANTEI_DETAIL_INLINE explicit HitBuffer(Scratch& scratch, Purpose one = Purpose::results,
                                            Purpose other = Purpose::more_results)
        : scratch_(scratch), vacant_(one), held_(other) {
        HANTEI_DETAIL_ASSERT(one != other);
    }
    HitBuffer(const HitBuffer&) = delete;
    HitBuffer& operator=(const HitBuffer&) = delete;

    HANTEI_DETAIL_INLINE void push_back(const Item& item) {
        if (!HANTEI_DETAIL_LIKELY(items_.size < capacity_)) grow();
        items_.data[items_.size++] = item;
    }

    void append(Span<const Item> more) {
        while (items_.size + more.size > capacity_) grow();
        std::memcpy(items_.end(), more.data, more.size * sizeof(Item));
        items_.size += more.size;
    }

    HANTEI_DETAIL_INLINE Span<Item> items() const { return items_; }

    void keep_first(std::size_t count) { items_.size = smaller(items_.size, count); }

    // Keeps one of each run of equal items, which are in ascending order.
    void drop_repeats() {
        std::size_t kept = 0;
        for (const Item& item : items_) {
            if (kept == 0 || items_.data[kept - 1] < item) items_.data[kept++] = item;
        }
        items_.size = kept;
    }

    // Room for a copy of all the items, as a sort needs. It is valid until the next `push_back`.
    Item* spare() { return scratch_.take_array<Item>(vacant_, items_.size); }

private:
    HANTEI_DETAIL_NOINLINE void grow() {
        if (capacity_ > highest<std::int32_t> / 2)
            fail("hantei: too many hits to put in order; check the sets in parts");
        Arena arena = scratch_.take(vacant_, bytes_for<Item>(2 * Bytes{capacity_}));
        std::swap(vacant_, held_);
        capacity_ = arena.left() / sizeof(Item);
        Item* const moved = arena.take<Item>(capacity_);
        std::memcpy(moved, items_.data, items_.size * sizeof(Item));
        items_.data = moved;
    }

    Scratch& scratch_;
    Item first_[first_capacity];
    Span<Item> items_{first_, 0};
    std::size_t capacity_ = first_capacity;
    Purpose vacant_, held_;
};

// The candidates of one search. Their blocks are not those of the answers, which may grow meanwhile.
template <class Item>
struct CandidateList : HitBuffer<Item> {
    HANTEI_DETAIL_INLINE explicit CandidateList(Scratch& scratch)
        : HitBuffer<Item>(scratch, Purpose::pairs, Purpose::pieces) {}
};

}  // namespace hantei::detail
