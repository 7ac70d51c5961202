#include "apps/cli/progress_bar.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>

#include <fmt/core.h>
#include <unistd.h>

namespace flinch::cli {

using namespace std::chrono_literals;

ProgressBar::ProgressBar()
    : next_draw_(isatty(STDERR_FILENO) != 0 ? start_ + 250ms : Clock::time_point::max()) {}

ProgressBar::~ProgressBar() {
    if (is_visible_) static_cast<void>(std::fputs("\r\033[K", stderr));
}

void ProgressBar::show(double done) {
    const std::lock_guard lock(mutex_);
    const auto now = Clock::now();
    if (now < next_draw_ || done <= 0) return;
    next_draw_ = now + 100ms;
    is_visible_ = true;

    constexpr int width = 30;
    done = std::min(done, 1.0);
    const double seconds_left = std::chrono::duration<double>(now - start_).count() * (1 - done) / done;
    const std::string filled(static_cast<std::size_t>(done * width), '#');
    const bool is_long = seconds_left > 180;
    fmt::print(stderr, "\r[{:.<{}}] {:3.0f}%  {:.0f} {} left\033[K", filled, width, done * 100,
               std::ceil(seconds_left / (is_long ? 60 : 1)), is_long ? "min" : "s");
}

}  // namespace flinch::cli
