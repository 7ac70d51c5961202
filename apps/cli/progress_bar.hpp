#pragma once

#include <chrono>
#include <mutex>

namespace flinch::cli {

/// Shows on standard error, only on a terminal and only once the work has proved long. It erases itself.
class ProgressBar {
public:
    ProgressBar();
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar();

    /// From 0 to 1. Any thread may call it.
    void show(double done);

private:
    using Clock = std::chrono::steady_clock;

    std::mutex mutex_;
    Clock::time_point start_ = Clock::now();
    Clock::time_point next_draw_;
    bool is_visible_ = false;
};

}  // namespace flinch::cli
