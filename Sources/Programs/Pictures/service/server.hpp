#pragma once

#include <string>

#include "jobs/job.hpp"

namespace pictures {

/// Serves until SIGTERM or SIGINT, `jobs` at a time. With no path it takes the socket that systemd passes.
void serve(const Workshop& workshop, const std::string& path, int jobs);

} // namespace pictures
