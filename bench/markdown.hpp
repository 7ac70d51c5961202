#pragma once

#include <string>
#include <vector>

namespace flinch::bench {

using Cells = std::vector<std::string>;

void print_header(const Cells& titles);
void print_row(const Cells& cells);

/// To three figures, and never with an exponent.
std::string figure(double value);

/// Such as "4.2 (4)", or "3.9 (4) missed". A target of 0 is none.
std::string at_least(double value, double target);
std::string at_most(double value, double limit);

}  // namespace flinch::bench
