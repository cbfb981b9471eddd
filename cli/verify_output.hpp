// How `generate` and `verify` print what a check found.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "kernels/header/contract.hpp"
#include "runtime/device.hpp"

namespace polytrig::cli {

nlohmann::ordered_json findings_json(const CheckResult& findings);

/// What the header is, and what was found of it on `device`.
nlohmann::ordered_json checked_header_json(const Contract& contract, const CheckResult& findings,
                                           Device device);

void print_checked_header(const Contract& contract, const CheckResult& findings, Device device);

}  // namespace polytrig::cli
