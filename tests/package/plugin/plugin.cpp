// A shared library that holds polytrig, and uses each part of its public interface.
#include <fstream>

#include "polytrig/error.hpp"
#include "polytrig/experiment.hpp"
#include "polytrig/expression.hpp"
#include "polytrig/fit.hpp"
#include "polytrig/generate.hpp"

#if __has_include("support/text.hpp") || __has_include("remez/fit.hpp")
#error "polytrig::library must offer only the public headers"
#endif

using namespace polytrig;

extern "C" double error_of_the_best_line() {
  return fit({.function = "x^2", .lo = "0", .hi = "1", .powers = {0, 1}}).max_error;
}

extern "C" double verified_error_of_a_sine() {
  const GenerateRequest request{.function = "sin", .max_error = "1e-3", .range = "1:2"};
  const std::string text = generate(request, Device::cpu).header;
  return verify(text, read_contract(text), Device::cpu).findings.absolute.error;
}

extern "C" int points_measured(const char* config, const char* output) {
  const ExperimentResult result = run_config({.config = config, .output = output});
  std::ifstream file(result.results_file);
  for (const std::string& record : result.records) {
    if (std::string line; !std::getline(file, line) || line != record) return -1;
  }
  return result.measured;
}

extern "C" bool refuses(const char* text) try {
  evaluate_constant(text);
  return false;
} catch (const InputError&) {
  return true;
}
