// Kernels that test a box against every box of a group, a set or a node.

inline void match_small(const RawGroup& a, const RawGroup& b, Encoding encoding, SmallMatch& out) {
    struct Keyed {
        alignas(cache_line) Key x1[group_size], y1[group_size], x2[group_size], y2[group_size];
    } rows;
    const std::size_t row_count = a.count;
    std::uint64_t valid_a = 0, usable_a = 0, valid_b = 0, rows_hit = 0;
    for (std::size_t k = 0; k < row_count; k += lanes) {
        const Encoded encoded = encode_lanes(a.boxes, k, encoding);
        store_columns({rows.x1, rows.y1, rows.x2, rows.y2}, k, encoded.keys);
        valid_a |= std::uint64_t{encoded.valid} << k;
        usable_a |= std::uint64_t{encoded.usable} << k;
    }
    for (std::size_t k = 0; k < b.count; k += lanes) {
        const Encoded encoded = encode_lanes(b.boxes, k, encoding);
        valid_b |= std::uint64_t{encoded.valid} << k;
        const unsigned usable = encoded.usable & static_cast<unsigned>(b.present >> k);
        rows_hit = 0;
        for (std::size_t i = row_count; i-- > 0;) {
            const unsigned bits =
                overlap_bits(splat_box({rows.x1[i], rows.y1[i], rows.x2[i], rows.y2[i]}), encoded.keys);
            out.row[i] = (k == 0 ? 0 : out.row[i]) | std::uint64_t{bits & usable} << k;
            rows_hit = 2 * rows_hit + (out.row[i] != 0);
        }
    }
    out.rows_hit = rows_hit & usable_a & a.present;
    out.invalid_a = a.present & ~valid_a;
    out.invalid_b = b.present & ~valid_b;
}

inline std::size_t scan(Scan& state, std::size_t end_row, Pair* out, std::size_t wanted) {
    const Columns columns = state.columns;
    const Boxes targets = state.targets;
    std::size_t found = 0;
    for (; state.row < end_row; state.start_row(state.row + 1)) {
        const Quad probe = splat_box(state.rows.box[state.row]);
        const Id i = state.rows.id[state.row];
        for (std::size_t column = state.column; column < targets.count; column += stride) {
            std::uint64_t bits = overlap_bits_at<stride>(probe, columns, column);
            if (bits == 0) continue;
            const Id* const ids = targets.id + column;
            if (column + stride <= targets.count && ids[stride - 1] - ids[0] == stride - 1) {
                for (unsigned k = 0; k < stride; k += lanes) {
                    const auto part = static_cast<unsigned>(bits >> k & low_bits(lanes));
                    store_words(out + found, splat(static_cast<Key>(i)),
                                add(set_lanes(part), splat(static_cast<Key>(ids[k]))));
                    found += count_set(part);
                }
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

inline std::size_t match_nodes(const TreeNode* nodes, const KeyBox* probes, Hits* visits, std::size_t count) {
    std::size_t kept = 0;
    for (std::size_t k = 0; k < count; ++k) {
        const Hits visit = visits[k];
        const unsigned bits =
            overlap_bits_at<TreeNode::width>(splat_box(probes[probe_of(visit)]), nodes[node_of(visit)], 0);
        visits[kept] = visit | bits;
        kept += bits != 0;
    }
    return kept;
}
