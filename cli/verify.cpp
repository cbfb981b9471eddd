#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/progress_bar.hpp"
#include "cli/table.hpp"
#include "cli/verify_output.hpp"
#include "kernels/header/verify.hpp"
#include "polytrig/error.hpp"
#include "support/files.hpp"

namespace polytrig::cli {
namespace {

/// A thousand times the size of a generated header.
constexpr std::uintmax_t kMaxVerifiedBytes = 16 << 20;

using LibraryFunctions = std::vector<kernels::LibraryFunction>;

void print_audit_json(const Contract& contract, const Verification& audit,
                      const LibraryFunctions& library, Device device) {
  nlohmann::ordered_json json = checked_header_json(contract, audit.findings, device);
  json["check_seconds"] = audit.check_seconds;
  json["passes"] = audit.breaches.empty();
  json["breaches"] = audit.breaches;
  json["library"] = nlohmann::ordered_json::object();
  for (const auto& [name, findings] : library) {
    json["library"][name] = findings ? findings_json(*findings) : nlohmann::ordered_json();
  }
  print_json(json);
}

void print_audit(const Contract& contract, const Verification& audit,
                 const LibraryFunctions& library, Device device) {
  print_checked_header(contract, audit.findings, device);
  if (!library.empty()) fmt::print("\n  {:<18}{:>12}{:>12}\n", "For comparison", "Error", "ULP");
  for (const auto& [name, findings] : library) {
    if (findings) {
      fmt::print("  {:<18}{:>12.4g}{:>12.4g}\n", name, findings->absolute.error,
                 findings->ulp.error);
    } else {
      fmt::print("  {:<18}{:>24}\n", name, "needs a GPU");
    }
  }
  fmt::print("\n{}\n", audit.breaches.empty() ? "PASS: the header keeps its contract" : "FAIL");
}

}  // namespace

int verify_command(const Arguments& arguments) {
  CommandLine line(
      "Usage: polytrig verify FILE\n\n"
      "Compiles a generated header and checks the claims in its opening comment, on every\n"
      "f32 or f16 input of its domain, and for f64 by a proof and a sample.");
  auto add = line.add_options();
  line.add_device("where the function is checked (default: auto)");
  add("name", value("ID"), "which function, if the file has several");
  add("no-compare", "do not measure the library's function as well");
  line.add_json();
  if (!line.parse(arguments, 1)) return 0;
  if (line.operands().empty()) throw InputError("verify needs the header's file");

  const std::string& path = line.operands().front();
  const std::string text = read_file(path, kMaxVerifiedBytes);
  const Contract contract = read_contract(text, line.find<std::string>("name"));
  const Device device = choose_device(line.text("device", "auto"));
  Verification audit;
  try {
    audit = verify(text, contract, device, progress_bar());
  } catch (const InputError& error) {
    throw InputError(fmt::format("cannot check {}: {}", path, error.what()));
  }
  const bool compare = audit.breaches.empty() && !line.has("no-compare");
  const LibraryFunctions library =
      compare ? kernels::check_library(contract.subject, device, progress_bar())
              : LibraryFunctions{};

  (line.has("json") ? print_audit_json : print_audit)(contract, audit, library, device);
  if (!audit.breaches.empty()) {
    throw CheckFailed(
        fmt::format("{} breaks its contract:\n  {}", path, fmt::join(audit.breaches, "\n  ")));
  }
  return 0;
}

}  // namespace polytrig::cli
