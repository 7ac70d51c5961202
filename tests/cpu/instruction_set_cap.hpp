#pragma once

#include <cstdlib>
#include <string>

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <flinch/cpu_renderer.hpp>

namespace flinch::test {

/// Calls `check(name)` for each instruction set that this processor has. This process and the programs that
/// it starts are capped at that set meanwhile.
void for_each_instruction_set(auto check) {
    constexpr const char* variable = "FLINCH_MAX_INSTRUCTION_SET";
    const std::int64_t supported = hwy::SupportedTargets();
    const std::string best(CpuRenderer::instruction_set());
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        const std::string name(CpuRenderer::instruction_set());
        setenv(variable, name.c_str(), 1);
        SCOPED_TRACE(name);
        check(name);
    }
    hwy::SetSupportedTargetsForTest(supported);
    setenv(variable, best.c_str(), 1);
}

}  // namespace flinch::test
