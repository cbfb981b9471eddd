// The report by call site.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "apps/user_kernel/replacement.hpp"

namespace polytrig::apps::user_kernel {

/// One object for each call. docs/own-kernel.md lists their fields.
nlohmann::ordered_json calls_json(const Survey& survey, const Replacements& replacements = {});

/// Those objects as a table, without the columns that only a run can fill if there was none.
std::string calls_table(const nlohmann::ordered_json& calls);

}  // namespace polytrig::apps::user_kernel
