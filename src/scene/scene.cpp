#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>

#include <flinch/limits.hpp>
#include <flinch/parameters.hpp>
#include <flinch/scene.hpp>

#include "base/checks.hpp"
#include "effects/effects.hpp"

namespace flinch {
namespace {

using Summary = detail::EffectStore::Summary;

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

/// Seconds until one effect next changes the frame.
double time_to_change_of(const Effect& effect, double time, std::optional<double> loop) {
    const Timing timing = timing_of(effect);
    const Lifetime& life = timing.life;
    const double age = time - timing.start;
    // It may hold still from its beginning until it stirs, and again from when it rests until its end.
    const std::array turns{life.begins, life.stirs, life.ends};
    double least = for_ever;
    if (!loop) {
        if (time >= timing.time_at(life.stirs) && time < timing.time_at(timing.rests)) return 0;
        for (const double turn : turns) {
            if (time < timing.time_at(turn)) least = std::min(least, turn - age);
        }
        return least;
    }
    if (life.settles <= life.stirs) return for_ever;
    const double tolerance = timing.tolerance();
    if (life.ends == for_ever || wrapped(age, life.stirs, *loop, tolerance) < timing.rests - tolerance)
        return 0;
    // One lap or another reaches each turn once a period.
    for (const double turn : turns) least = std::min(least, *loop - wrapped(age - turn, 0, *loop, tolerance));
    return least;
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
    const EffectId id = new_id();
    entries_.append({id, std::move(effect)});
    load_ = load;
    return id;
}

Status Scene::replace(EffectId id, Effect effect) {
    const Entry* const entry = entries_.find(id);
    if (entry == nullptr) return stale_handle();
    if (auto status = validate(effect); !status) return status;
    const double load = load_ - load_of(entry->effect, settings_) + load_of(effect, settings_);
    if (auto status = check_load(load); !status) return status;
    entries_.replace(*entry, std::move(effect));
    load_ = load;
    return {};
}

Status Scene::remove(EffectId id) {
    const Entry* const entry = entries_.find(id);
    if (entry == nullptr) return stale_handle();
    erase(*entry);
    return {};
}

void Scene::erase(const Entry& entry) {
    load_ -= load_of(entry.effect, settings_);
    entries_.erase(entry);
}

void Scene::clear() {
    entries_.clear();
    load_ = 0;
}

const Effect* Scene::find(EffectId id) const {
    const Entry* const entry = entries_.find(id);
    return entry != nullptr ? &entry->effect : nullptr;
}

Status Scene::advance(double seconds) {
    if (auto status = check_numbers({{"seconds", seconds, {0, ranges::time.max}}}); !status) return status;
    // Kahan's summation. A step of 0, or one that is lost in the error, must not turn the clock back.
    const double before = time_;
    const double step = seconds + time_error_;
    if (auto status = seek(before + std::max(step, 0.0)); !status) return status;
    time_error_ = step - (time_ - before);

    if (settings_.loop) return {};
    const auto has_ended = [&](const Summary& run) { return time_ >= run.first_end; };
    while (const Entry* const entry = entries_.search(has_ended, [](const Entry&) { return true; }))
        erase(*entry);
    return {};
}

Status Scene::seek(double time) {
    if (auto status = check_numbers({{"time", time, ranges::time}}); !status) return status;
    time_ = time;
    time_error_ = 0;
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
    const auto may_be_live = [&](const Summary& run) {
        return settings_.loop || (time_ >= run.first_begin && time_ < run.last_end);
    };
    const auto shows = [&](const Entry& entry) {
        bool is_live = false;
        for_each_moment(entry.effect, time_, settings_, [&](Moment) { is_live = true; });
        return is_live && !std::holds_alternative<Turn>(entry.effect);
    };
    return settings_.intensity == 0 || entries_.search(may_be_live, shows) == nullptr;
}

double Scene::time_to_change() const {
    double least = for_ever;
    if (settings_.intensity == 0) return least;
    const auto may_be_sooner = [&](const Summary& run) {
        return settings_.loop || (run.first_begin - time_ < least && time_ < run.last_end);
    };
    const auto moves_now = [&](const Entry& entry) {
        least = std::min(least, time_to_change_of(entry.effect, time_, settings_.loop));
        return least == 0;
    };
    return entries_.search(may_be_sooner, moves_now) != nullptr ? 0 : least;
}

bool Scene::changes_color() const {
    const auto has_color = [](const auto& typed) {
        bool found = false;
        if constexpr (requires { typed.tint; }) found |= typed.tint != Color{};
        if constexpr (requires { typed.glow; }) found |= typed.glow != 0;
        return found;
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
