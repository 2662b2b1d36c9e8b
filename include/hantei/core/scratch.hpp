// The memory of one call: the stack while it lasts, then blocks that a Checker keeps for its next call.
#pragma once

#include <cstddef>
#include <new>
#include <utility>

#include "arena.hpp"
#include "block.hpp"
#include "memory.hpp"

namespace hantei::detail {

// A block is reused for one purpose only, so that each settles at that purpose's size.
enum class Purpose {
    first_handles,
    second_handles,
    snapshots,
    pieces,
    piece_rows,
    work,
    pairs,
    results,
    more_results
};

// Blocks not in use. A call inside a callback finds the outer call's blocks gone, and so gets its own.
class BlockPool {
public:
    // Lives at the start of the block that it owns.
    struct Node {
        Node* next;
        Purpose purpose;
        Block block;
    };

    BlockPool() = default;
    BlockPool(BlockPool&& other) noexcept : first_(std::exchange(other.first_, nullptr)) {}
    BlockPool& operator=(BlockPool&& other) noexcept {
        std::swap(first_, other.first_);
        return *this;
    }
    ~BlockPool() {
        while (first_) destroy(pop());
    }

    bool empty() const { return !first_; }
    void push(Node* node) { node->next = std::exchange(first_, node); }
    Node* pop() { return std::exchange(first_, first_->next); }

    // Null if there is none.
    Node* extract(Purpose purpose) {
        Node** link = &first_;
        while (*link && (*link)->purpose != purpose) link = &(*link)->next;
        return *link ? std::exchange(*link, (*link)->next) : nullptr;
    }

    static Node* create(const Memory& memory, Purpose purpose, Bytes bytes) {
        Block block(memory, bytes_for<Node>(1) + bytes);
        Node* place = block.arena().take<Node>(1);
        return ::new (static_cast<void*>(place)) Node{nullptr, purpose, std::move(block)};
    }

    HANTEI_DETAIL_NOINLINE static void destroy(Node* node) { const Block last_owner(std::move(node->block)); }

    static Arena arena_of(const Node& node) {
        Arena arena = node.block.arena();
        arena.take<Node>(1);
        return arena;
    }

private:
    Node* first_ = nullptr;
};

class Scratch {
public:
    // NOLINTNEXTLINE(*-member-init): clearing the stack area would cost more than a small check
    Scratch(BlockPool& pool, const Memory& memory) : pool_(pool), memory_(memory) {}
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch() {
        while (!held_.empty()) pool_.push(held_.pop());
        HANTEI_DETAIL_UNPOISON(stack_, sizeof stack_);
    }

    // At least `bytes`. Asking again for the same purpose ends the life of the earlier answer.
    HANTEI_DETAIL_INLINE Arena take(Purpose purpose, Bytes bytes) {
        bytes = bytes_for<std::byte>(bytes);
        if (bytes > sizeof stack_ - stack_used_) return take_block(purpose, bytes).poisoned();
        const Arena arena(stack_ + stack_used_, static_cast<std::size_t>(bytes));
        stack_used_ += static_cast<std::size_t>(bytes);
        return arena.poisoned();
    }

    template <class T>
    T* take_array(Purpose purpose, std::size_t count) {
        return take(purpose, bytes_for<T>(count)).template take<T>(count);
    }

private:
    static constexpr std::size_t stack_bytes = 8192;

    // 4% more than is asked for spares a set that grows a little each frame from allocating each
    // frame.
    static constexpr Bytes headroom_divisor = 25;

    HANTEI_DETAIL_NOINLINE Arena take_block(Purpose purpose, Bytes bytes) {
        BlockPool::Node* node = held_.extract(purpose);
        if (!node) node = pool_.extract(purpose);
        if (node && !BlockPool::arena_of(*node).fits(bytes)) BlockPool::destroy(std::exchange(node, nullptr));
        if (!node) node = BlockPool::create(memory_, purpose, bytes + bytes / headroom_divisor);
        held_.push(node);
        return BlockPool::arena_of(*node);
    }

    alignas(cache_line) std::byte stack_[stack_bytes];
    std::size_t stack_used_ = 0;
    BlockPool& pool_;
    const Memory& memory_;
    BlockPool held_;
};

// For a call that has no Checker. It holds the blocks until it ends.
struct OwnScratch {
    explicit OwnScratch(const Memory& source) : memory(source) {}

    Memory memory;
    BlockPool pool;
    Scratch scratch{pool, memory};
};

}  // namespace hantei::detail
