// Kernels that test a box against every box of a group, a set or a node.

// The keys of one group.
struct KeyedGroup {
    alignas(cache_line) Key x1[group_size], y1[group_size], x2[group_size], y2[group_size];
    std::uint64_t invalid, usable;
};

HANTEI_DETAIL_INLINE void encode_group(const RawGroup& raw, Encoding encoding, KeyedGroup& out) {
    std::uint64_t valid = 0, usable = 0;
    for (std::size_t k = 0; k < raw.count; k += lanes) {
        const Encoded encoded = encode_lanes(raw.boxes, k, encoding);
        store_columns({out.x1, out.y1, out.x2, out.y2}, k, encoded.keys);
        valid |= std::uint64_t{encoded.valid} << k, usable |= std::uint64_t{encoded.usable} << k;
    }
    out.invalid = raw.present & ~valid, out.usable = raw.present & usable;
}

HANTEI_DETAIL_NOINLINE inline void match_groups(const RawGroup& a, const RawGroup& b, Encoding encoding,
                                                SmallMatch& out) {
    KeyedGroup keyed[2];
    const bool is_one_group = &a == &b;
    for (std::size_t side = 0; side < (is_one_group ? 1U : 2U); ++side)
        encode_group(side == 0 ? a : b, encoding, keyed[side]);
    const KeyedGroup& rows = keyed[0];
    const KeyedGroup& columns = keyed[is_one_group ? 0 : 1];
    const std::size_t column_count = b.count;
    const std::uint64_t usable = columns.usable;
    std::uint64_t rows_hit = 0;
    for (std::size_t i = a.count; i-- > 0;) {
        const Quad probe = splat_box({rows.x1[i], rows.y1[i], rows.x2[i], rows.y2[i]});
        std::uint64_t bits = 0;
        HANTEI_DETAIL_UNROLL
        for (std::size_t k = 0; k < group_size; k += lanes) {
            bits |= std::uint64_t{overlap_bits(probe, load_columns(columns, k))} << k;
            if (k + lanes >= column_count) break;
        }
        bits &= is_one_group ? usable & ~(std::uint64_t{1} << i) : usable;
        out.row[i] = bits;
        rows_hit = 2 * rows_hit + (bits != 0);
    }
    out.rows_hit = rows_hit & rows.usable;
    out.invalid_a = rows.invalid, out.invalid_b = columns.invalid;
}

// With one vector a side there is no loop to set up, which is most of what so small a check would cost.
inline void match_small(const RawGroup& a, const RawGroup& b, Encoding encoding, SmallMatch& out) {
    if (smaller(a.count, b.count) == 0 || larger(a.count, b.count) > lanes)
        return match_groups(a, b, encoding, out);
    const Encoded rows = encode_lanes(a.boxes, 0, encoding);
    const Encoded columns = encode_lanes(b.boxes, 0, encoding);
    out.invalid_a = a.present & ~rows.valid, out.invalid_b = b.present & ~columns.valid;
    Key x1[lanes], y1[lanes], x2[lanes], y2[lanes];
    store_columns({x1, y1, x2, y2}, 0, rows.keys);
    const std::uint64_t usable_rows = rows.usable & a.present, usable = columns.usable & b.present;
    std::uint64_t itself = &a == &b, rows_hit = 0;
    for (std::size_t i = 0, count = a.count; i < count; ++i, itself *= 2) {
        out.row[i] = overlap_bits(splat_box({x1[i], y1[i], x2[i], y2[i]}), columns.keys) & usable & ~itself;
        rows_hit |= std::uint64_t{out.row[i] != 0} << i;
    }
    out.rows_hit = rows_hit & usable_rows;
}

inline std::size_t scan(Scan& state, std::size_t end_row, Pair* out, std::size_t wanted) {
    const Columns columns = state.columns;
    const Boxes targets = state.targets;
    const unsigned never_skip = state.is_dense;
    std::size_t found = 0;
    // A long row ends its batch, since a batch of one row is delivered faster.
    for (; state.row < end_row && (found < 64 || !state.is_dense); state.start_row(state.row + 1)) {
        const Quad probe = splat_box(state.rows.box[state.row]);
        const Id i = state.rows.id[state.row];
        for (std::size_t column = state.column; column < targets.count; column += stride) {
            std::uint64_t bits = overlap_bits_at<stride>(probe, columns, column);
            if ((bits | never_skip) == 0) continue;
            const Id* const ids = targets.id + column;
            if (column + stride <= targets.count && ids[stride - 1] - ids[0] == stride - 1) {
                found = static_cast<std::size_t>(
                    append_pairs<stride>(out + found, static_cast<unsigned>(bits), i, ids[0]) - out);
            } else {
                for (bits &= low_bits(targets.count - column); bits != 0; bits &= bits - 1)
                    out[found++] = make_pair(i, ids[lowest_bit(bits)]);
            }
            if (found >= wanted) {
                state.column = column + stride;
                return found;
            }
        }
    }
    return found;
}

inline std::size_t descend(const TreeNode* nodes, [[maybe_unused]] std::size_t entries, const KeyBox* probes,
                           Span<Visit>& visits, Visit* below) {
    Visit* out = below;
    Visit* visit = visits.data;
    Visit* const end = visits.end();
    for (; visit != end && out < below + hit_batch; ++visit) {
        const Id probe = first_of(*visit);
        const std::size_t first = second_of(*visit) * TreeNode::width;
        unsigned bits =
            overlap_bits_at<TreeNode::width>(splat_box(probes[probe]), nodes[second_of(*visit)], 0);
        if constexpr (lanes == TreeNode::width) {
            out = append_pairs<TreeNode::width>(out, bits, probe, static_cast<Id>(first));
        } else {
            // Padding matches a probe that covers every key, unless overlap_bits takes minima and maxima.
            bits &= static_cast<unsigned>(low_bits(entries - first));
            // Few visits have more than two children, so those two are written without a branch.
            const Visit first_child = make_pair(probe, static_cast<Id>(first));
            HANTEI_DETAIL_UNROLL
            for (unsigned k = 0; k < 2; ++k, bits &= bits - 1) {
                *out = first_child + lowest_bit(bits | 1U << TreeNode::width);
                out += bits != 0;
            }
            for (; bits != 0; bits &= bits - 1) *out++ = first_child + lowest_bit(bits);
        }
    }
    visits = {visit, static_cast<std::size_t>(end - visit)};
    return static_cast<std::size_t>(out - below);
}
