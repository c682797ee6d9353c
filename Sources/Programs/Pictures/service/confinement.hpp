#pragma once

#include <string>

#include "limits.hpp"

namespace pictures {

/// For this process and those that it starts: bounded memory, and no core dump.
void limitResources(const Limits& limits);

/// From here on the process can only compute, and use the files that it has open.
void confineToComputing();

/// From here on the process can also become `program`, and read the system's libraries and fonts.
void confineToRun(const std::string& program);

} // namespace pictures
