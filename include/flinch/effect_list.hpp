#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include <flinch/effects.hpp>

namespace flinch {

/// Names one effect. Ids are never reused, even by another scene, and `EffectId{}` names nothing.
enum class EffectId : std::uint64_t {};

namespace detail {

/// A scene's effects in order of id. Each change or search takes logarithmic time, amortised.
///
/// A removal leaves its slot empty, and the slots close up once a quarter are. A segment tree over them
/// counts the effects and bounds their times, which finds the nth effect, and those that are live or have
/// ended.
class EffectStore {
public:
    struct Entry {
        EffectId id;
        Effect effect;
    };

    /// Of the effects in a run of slots. The default is of none.
    struct Summary {
        std::size_t count = 0;
        double first_begin = std::numeric_limits<double>::infinity();
        double first_end = std::numeric_limits<double>::infinity();
        double last_end = -std::numeric_limits<double>::infinity();
    };

    [[nodiscard]] std::size_t size() const { return tree_.empty() ? 0 : tree_[root].count; }

    /// Its id is above all the others.
    void append(Entry entry);

    /// Each takes an entry that this store gave since it last changed.
    void replace(const Entry& entry, Effect effect);
    void erase(const Entry& entry);

    void clear();

    /// Null if it has none with that id.
    [[nodiscard]] const Entry* find(EffectId id) const;

    /// The first entry that `accepts`, or null. Runs whose summary fails `may_hold` are skipped.
    [[nodiscard]] const Entry* search(auto may_hold, auto accepts, std::size_t node = root) const {
        if (tree_.empty() || tree_[node].count == 0 || !may_hold(tree_[node])) return nullptr;
        if (node >= leaves()) return accepts(slots_[node - leaves()]) ? &slots_[node - leaves()] : nullptr;
        const Entry* const found = search(may_hold, accepts, 2 * node);
        return found != nullptr ? found : search(may_hold, accepts, 2 * node + 1);
    }

    /// Each gives null past the last entry.
    [[nodiscard]] const Entry* at(std::size_t index) const;
    [[nodiscard]] const Entry* after(const Entry& entry) const {
        for (std::size_t slot = slot_of(entry) + 1; slot < slots_.size(); ++slot) {
            if (is_filled(slot)) return &slots_[slot];
        }
        return nullptr;
    }

private:
    static constexpr std::size_t root = 1;

    [[nodiscard]] std::size_t leaves() const { return tree_.size() / 2; }
    [[nodiscard]] bool is_filled(std::size_t slot) const { return tree_[leaves() + slot].count != 0; }
    [[nodiscard]] std::size_t slot_of(const Entry& entry) const {
        return static_cast<std::size_t>(&entry - slots_.data());
    }

    void set_leaf(std::size_t slot, const Summary& summary);
    void update_node(std::size_t node);
    void resize_tree(std::size_t room);
    void compact();

    std::vector<Entry> slots_;   // An empty one keeps its id, for binary searches.
    std::vector<Summary> tree_;  // Node n has the children 2n and 2n + 1. The second half are the slots'.
};

}  // namespace detail

/// A view of a scene's effects, in the order that they were added. It lasts until the scene next changes.
/// Its size and a walk over it cost what an array's do, and an index takes logarithmic time.
class EffectList {
public:
    using Entry = detail::EffectStore::Entry;
    using value_type = Entry;

    class Iterator {
    public:
        using iterator_category = std::random_access_iterator_tag;
        using value_type = Entry;
        using difference_type = std::ptrdiff_t;
        using pointer = const Entry*;
        using reference = const Entry&;

        Iterator() = default;
        Iterator(const detail::EffectStore& store, std::size_t index)
            : store_(&store), index_(index), entry_(store.at(index)) {}

        const Entry& operator*() const { return *entry_; }
        const Entry* operator->() const { return entry_; }
        const Entry& operator[](difference_type steps) const { return *(*this + steps); }

        Iterator& operator++() {
            ++index_;
            entry_ = store_->after(*entry_);
            return *this;
        }
        Iterator& operator--() { return *this -= 1; }
        Iterator operator++(int) { return std::exchange(*this, ++Iterator(*this)); }
        Iterator operator--(int) { return std::exchange(*this, *this - 1); }
        Iterator& operator+=(difference_type steps) { return *this = *this + steps; }
        Iterator& operator-=(difference_type steps) { return *this = *this - steps; }

        friend Iterator operator+(const Iterator& from, difference_type steps) {
            return {*from.store_, from.index_ + static_cast<std::size_t>(steps)};
        }
        friend Iterator operator+(difference_type steps, const Iterator& from) { return from + steps; }
        friend Iterator operator-(const Iterator& from, difference_type steps) { return from + -steps; }
        friend difference_type operator-(const Iterator& a, const Iterator& b) {
            return static_cast<difference_type>(a.index_ - b.index_);
        }
        friend bool operator==(const Iterator& a, const Iterator& b) { return a.index_ == b.index_; }
        friend auto operator<=>(const Iterator& a, const Iterator& b) { return a.index_ <=> b.index_; }

    private:
        const detail::EffectStore* store_ = nullptr;
        std::size_t index_ = 0;
        const Entry* entry_ = nullptr;
    };

    explicit EffectList(const detail::EffectStore& store) : store_(&store) {}

    [[nodiscard]] std::size_t size() const { return store_->size(); }
    [[nodiscard]] bool empty() const { return size() == 0; }
    [[nodiscard]] Iterator begin() const { return {*store_, 0}; }
    [[nodiscard]] Iterator end() const { return {*store_, size()}; }

    /// Only for an entry that it has.
    [[nodiscard]] const Entry& operator[](std::size_t index) const { return *store_->at(index); }
    [[nodiscard]] const Entry& front() const { return (*this)[0]; }
    [[nodiscard]] const Entry& back() const { return (*this)[size() - 1]; }

private:
    const detail::EffectStore* store_;
};

}  // namespace flinch

#ifdef __cpp_lib_ranges
// As for a span, iterators outlive the view that gave them. <span> declares this, and is lighter than
// <ranges>.
template <>
inline constexpr bool std::ranges::enable_borrowed_range<flinch::EffectList> = true;
#endif
