#pragma once

#include "support/embedded.hpp"

namespace polytrig::apps {

/// The skeletons below apps/.
const SourceFiles& embedded_files();

}  // namespace polytrig::apps
