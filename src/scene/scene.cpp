#include <algorithm>
#include <atomic>
#include <cmath>

#include <flinch/limits.hpp>
#include <flinch/parameters.hpp>
#include <flinch/scene.hpp>

#include "base/checks.hpp"
#include "effects/effects.hpp"

namespace flinch {
namespace {

auto locate(auto& entries, EffectId id) {
    const auto entry =
        std::partition_point(entries.begin(), entries.end(), [&](const auto& e) { return e.id < id; });
    return id != EffectId{} && entry != entries.end() && entry->id == id ? entry : entries.end();
}

EffectId new_id() {
    static std::atomic<std::uint64_t> last = 0;
    return EffectId{++last};
}

Status check_load(double load) {
    if (load <= limits::effects) return {};
    if (load == for_ever)
        return error(
            ErrorCode::over_limit,
            "an effect lasts over the limit of {} laps of the loop; shorten it, or give it no duration",
            {limits::laps});
    return error(ErrorCode::over_limit,
                 "the scene would be over its limit of {} effects, counting each live drop of rain and each "
                 "lap of a loop that one spans",
                 {limits::effects});
}

}  // namespace

Result<EffectId> Scene::emit(Effect effect) {
    set_start(effect, start_of(effect) + time_);
    return add(std::move(effect));
}

Result<EffectId> Scene::add(Effect effect) {
    if (auto status = validate(effect); !status) return status.error();
    const double load = load_ + load_of(effect, settings_);
    if (auto status = check_load(load); !status) return status.error();
    entries_.push_back({new_id(), std::move(effect)});
    load_ = load;
    return entries_.back().id;
}

Status Scene::replace(EffectId id, Effect effect) {
    const auto entry = locate(entries_, id);
    if (entry == entries_.end()) return stale_handle();
    if (auto status = validate(effect); !status) return status;
    const double load = load_ - load_of(entry->effect, settings_) + load_of(effect, settings_);
    if (auto status = check_load(load); !status) return status;
    entry->effect = std::move(effect);
    load_ = load;
    return {};
}

Status Scene::remove(EffectId id) {
    const auto entry = locate(entries_, id);
    if (entry == entries_.end()) return stale_handle();
    load_ -= load_of(entry->effect, settings_);
    // The nearer end closes the gap, so that neither the oldest nor the newest costs a pass over the rest.
    const auto first = entries_.end() - std::ssize(effects());
    if (entries_.end() - entry <= entry - first) {
        entries_.erase(entry);
        return {};
    }
    std::move_backward(first, entry, entry + 1);
    *first = {};
    if (2 * effects().size() < entries_.size()) entries_.erase(entries_.begin(), first + 1);
    return {};
}

std::span<const Scene::Entry> Scene::effects() const {
    const auto is_removed = [](const Entry& entry) { return entry.id == EffectId{}; };
    const auto removed =
        std::partition_point(entries_.begin(), entries_.end(), is_removed) - entries_.begin();
    return std::span(entries_).subspan(static_cast<std::size_t>(removed));
}

void Scene::clear() {
    entries_.clear();
    load_ = 0;
}

const Effect* Scene::find(EffectId id) const {
    const auto entry = locate(entries_, id);
    return entry != entries_.end() ? &entry->effect : nullptr;
}

Status Scene::advance(double seconds) {
    if (auto status = check_numbers({{"seconds", seconds, {0, ranges::time.max}}}); !status) return status;
    if (auto status = seek(time_ + seconds); !status) return status;
    if (settings_.loop) return {};
    std::erase_if(entries_, [&](const Entry& entry) {
        if (entry.id == EffectId{}) return true;
        const Timing timing = timing_of(entry.effect);
        const bool has_ended = time_ - timing.start >= timing.life.ends;
        if (has_ended) load_ -= load_of(entry.effect, settings_);
        return has_ended;
    });
    return {};
}

Status Scene::seek(double time) {
    if (auto status = check_numbers({{"time", time, ranges::time}}); !status) return status;
    time_ = time;
    return {};
}

Status Scene::set_settings(const Settings& settings) {
    if (auto status = validate(settings); !status) return status;
    double load = 0;
    for (const Entry& entry : effects()) load += load_of(entry.effect, settings);
    if (auto status = check_load(load); !status) return status.error().within("loop");
    settings_ = settings;
    load_ = load;
    return {};
}

bool Scene::is_idle() const {
    return std::none_of(effects().begin(), effects().end(), [&](const Entry& entry) {
        bool is_live = false;
        for_each_moment(entry.effect, time_, settings_, [&](Moment) { is_live = true; });
        return is_live && settings_.intensity != 0 && !std::holds_alternative<Turn>(entry.effect);
    });
}

double Scene::time_to_change() const {
    double least = for_ever;
    if (settings_.intensity == 0) return least;
    for (const Entry& entry : effects()) {
        const auto [start, life, strength, rests] = timing_of(entry.effect);
        double age = time_ - start;
        if (settings_.loop) {
            if (life.settles <= life.stirs) continue;
            if (life.ends == for_ever) return 0;
            age = wrapped(age, life.stirs, *settings_.loop);
        }
        // It may hold still from its beginning until it stirs, and again from when it rests until its end.
        if (age >= life.stirs && age < rests) return 0;
        for (const double turn : {life.begins, life.stirs, life.ends}) {
            // In a loop, one lap or another reaches each turn once a period.
            const double wait =
                settings_.loop ? *settings_.loop - wrapped(age - turn, 0, *settings_.loop) : turn - age;
            if (wait > 0) least = std::min(least, wait);
        }
    }
    return least;
}

bool Scene::changes_color() const {
    const auto has_color = [](const auto& typed) {
        if constexpr (requires { typed.tint; }) return typed.tint != Color{};
        if constexpr (requires { typed.glow; }) return typed.glow != 0;
        return false;
    };
    return settings_.light.strength != 0 || settings_.dispersion != 0 ||
           std::any_of(effects().begin(), effects().end(),
                       [&](const Entry& entry) { return std::visit(has_color, entry.effect); });
}

std::optional<double> Scene::end_time() const {
    if (settings_.loop) return settings_.loop;
    std::optional<double> last;
    for (const Entry& entry : effects()) {
        const double end = start_of(entry.effect) + lifetime_of(entry.effect).settles;
        if (std::isfinite(end)) last = std::max(end, last.value_or(end));
    }
    return last;
}

double Scene::settle_time() const {
    if (settings_.loop && !effects().empty()) return for_ever;
    double last = 0;
    for (const Entry& entry : effects())
        last = std::max(last, start_of(entry.effect) + lifetime_of(entry.effect).settles);
    return last;
}

}  // namespace flinch
