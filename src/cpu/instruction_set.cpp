// Names the instruction set that the kernels run, and caps it if the environment asks.
#include <cstdlib>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/instruction_set.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "base/checks.hpp"
#include "cpu/kernels.hpp"

namespace flinch::cpu::HWY_NAMESPACE {

std::int64_t target() { return HWY_TARGET; }

}  // namespace flinch::cpu::HWY_NAMESPACE

#if HWY_ONCE
namespace flinch::cpu {
namespace {

std::string_view name_of(std::int64_t target) {
    return target == HWY_AVX3 ? "AVX-512" : hwy::TargetName(target);
}

/// Leaves Highway alone unless the variable names a set that this processor has.
bool apply_cap() {
    const char* const cap = std::getenv("FLINCH_MAX_INSTRUCTION_SET");
    if (cap == nullptr) return false;
    // Better sets have lower bits.
    for (std::int64_t allowed = hwy::SupportedTargets() & HWY_TARGETS; allowed != 0; allowed &= allowed - 1) {
        if (!equal_ignoring_case(cap, name_of(allowed & -allowed))) continue;
        // In Highway 1.0, any later call of SupportedTargets would undo DisableTargets.
        hwy::SetSupportedTargetsForTest(allowed);
        return true;
    }
    return false;
}

// At load time, so that no frame is drawn with two sets.
[[maybe_unused]] const bool is_capped = apply_cap();

}  // namespace

HWY_EXPORT(target);

std::string_view instruction_set() { return name_of(HWY_DYNAMIC_DISPATCH(target)()); }

}  // namespace flinch::cpu
#endif
