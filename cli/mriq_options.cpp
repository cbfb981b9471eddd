#include "cli/mriq_options.hpp"

#include <fmt/format.h>

#include "apps/mriq/load.hpp"
#include "fourier_sum/plan.hpp"
#include "polytrig/error.hpp"

namespace polytrig::cli {

const char* const kMriqInputHelp =
    "a Parboil or NumPy input, or a built-in one: scattered, radial or spiral, then any of "
    ",samples=N ,voxels=N ,seed=N ,turns=T ,decades=D ,fov=L ,origin=no";

apps::mriq::Input load_input_with_notes(const std::string& name) {
  apps::mriq::Input input = apps::mriq::load_input(name);
  if (const auto note = ignored_arrays_note(input)) fmt::print(stderr, "Note: {}.\n", *note);
  return input;
}

Arguments methods_that_fit(const Arguments& methods, const apps::mriq::Problem& problem) {
  Arguments fitting;
  for (const std::string& method : methods) {
    try {
      if (method != "best") {
        complete(fourier_sum::parse_method(method), problem.extent(), problem.target());
      }
      fitting.push_back(method);
    } catch (const InputError& error) {
      fmt::print(stderr, "Left out: {}.\n", error.what());
    }
  }
  if (fitting.empty()) throw InputError("none of the usual methods can take this input");
  return fitting;
}

}  // namespace polytrig::cli
