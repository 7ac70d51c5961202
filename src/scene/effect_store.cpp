#include <algorithm>
#include <bit>

#include <flinch/effect_list.hpp>

#include "effects/lifetime.hpp"

namespace flinch::detail {
namespace {

using Summary = EffectStore::Summary;

Summary summary_of(const Effect& effect) {
    const Timing timing = timing_of(effect);
    const double end = timing.time_at(timing.life.ends);
    return {1, timing.time_at(timing.life.begins), end, end};
}

Summary joined(const Summary& a, const Summary& b) {
    return {a.count + b.count, std::min(a.first_begin, b.first_begin), std::min(a.first_end, b.first_end),
            std::max(a.last_end, b.last_end)};
}

}  // namespace

void EffectStore::append(Entry entry) {
    if (slots_.size() == leaves()) resize_tree(slots_.size() + 1);
    slots_.push_back(std::move(entry));
    set_leaf(slots_.size() - 1, summary_of(slots_.back().effect));
}

void EffectStore::replace(const Entry& entry, Effect effect) {
    slots_[slot_of(entry)].effect = std::move(effect);
    set_leaf(slot_of(entry), summary_of(entry.effect));
}

void EffectStore::erase(const Entry& entry) {
    slots_[slot_of(entry)].effect = {};  // Its maps are freed now.
    set_leaf(slot_of(entry), {});
    if (4 * size() < 3 * slots_.size()) compact();
}

void EffectStore::clear() {
    slots_.clear();
    tree_.clear();
}

const EffectStore::Entry* EffectStore::find(EffectId id) const {
    const auto entry =
        std::partition_point(slots_.begin(), slots_.end(), [&](const Entry& each) { return each.id < id; });
    return entry != slots_.end() && entry->id == id && is_filled(slot_of(*entry)) ? &*entry : nullptr;
}

const EffectStore::Entry* EffectStore::at(std::size_t index) const {
    if (index >= size()) return nullptr;
    if (size() == slots_.size()) return &slots_[index];
    std::size_t node = root;
    while (node < leaves()) {
        node *= 2;
        if (index >= tree_[node].count) index -= tree_[node++].count;
    }
    return &slots_[node - leaves()];
}

void EffectStore::set_leaf(std::size_t slot, const Summary& summary) {
    tree_[leaves() + slot] = summary;
    for (std::size_t node = (leaves() + slot) / 2; node >= root; node /= 2) update_node(node);
}

void EffectStore::update_node(std::size_t node) {
    tree_[node] = joined(tree_[2 * node], tree_[2 * node + 1]);
}

/// Gives the tree leaves for at least `room` slots, and keeps those of the slots that there are.
void EffectStore::resize_tree(std::size_t room) {
    const std::size_t from = leaves();
    const std::size_t to = std::bit_ceil(room);
    tree_.resize(2 * std::max(from, to));
    // Both are powers of two, so the two runs of leaves are the same or do not overlap.
    for (std::size_t slot = 0; slot < to; ++slot)
        tree_[to + slot] = slot < slots_.size() ? tree_[from + slot] : Summary{};
    tree_.resize(2 * to);
    for (std::size_t node = to - 1; node >= root; --node) update_node(node);
}

void EffectStore::compact() {
    std::size_t kept = 0;
    for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
        if (!is_filled(slot)) continue;
        if (slot != kept) {
            slots_[kept] = std::move(slots_[slot]);
            tree_[leaves() + kept] = tree_[leaves() + slot];
        }
        ++kept;
    }
    slots_.erase(slots_.begin() + static_cast<std::ptrdiff_t>(kept), slots_.end());
    resize_tree(kept);
}

}  // namespace flinch::detail
