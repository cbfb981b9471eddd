// How `mriq` and `tune` report.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "apps/mriq/measure.hpp"

namespace polytrig::cli {

/// One line: the sizes, the phase range and the device.
std::string describe_problem(const apps::mriq::Problem& problem);

nlohmann::ordered_json problem_json(const apps::mriq::Problem& problem);
nlohmann::ordered_json budget_json(const apps::mriq::Budget& budget);
nlohmann::ordered_json time_and_quality_json(const runtime::Summary& kernel_ms,
                                             const std::optional<apps::mriq::Quality>& quality);

/// `reference` names what the outputs were checked against.
void print_measurements(const apps::mriq::Problem& problem,
                        const apps::mriq::Measurements& measurements, const std::string& reference);
void print_measurements_json(const apps::mriq::Problem& problem,
                             const apps::mriq::Measurements& measurements,
                             const std::string& reference);

}  // namespace polytrig::cli
