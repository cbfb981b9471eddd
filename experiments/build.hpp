// What the build embeds in the program: its version, its commit and the shipped configs.
#pragma once

#include "support/embedded.hpp"

namespace polytrig::experiments {

const char* program_version();

/// Ends in "-dirty" if files had been edited. Empty if the program was not built from a checkout.
const char* program_commit();

/// The shipped configs.
const SourceFiles& embedded_files();

}  // namespace polytrig::experiments
