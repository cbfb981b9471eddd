// The comment that opens a generated header: what it promises, in a form that people and
// programs can both read. docs/generating.md describes the format.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "kernels/verify/compiled.hpp"
#include "kernels/verify/findings.hpp"

namespace polytrig::kernels {

/// The fixed words of the format.
constexpr std::string_view kOpening = "// polytrig function header, format ";
constexpr std::string_view kClosing = "// clang-format on";
constexpr std::string_view kEveryInput = "every input";
constexpr std::string_view kCudaOnly = "CUDA only: ";

/// What a header and a report say of worst errors that come with CheckResult::sampled.
std::string_view meaning_of_bounds(const CheckResult& findings);

/// The proved bound with its unit and its extent, or nothing.
std::string proof_text(const Contract& contract, const CheckResult& findings);

/// What a header and a report call the input of a worst case: x, or for atan2 the ratio t.
std::string_view input_name(const FunctionSpec& spec);

/// Whether the function is monotonic, in words. Empty for a sine or a cosine.
std::string_view monotonic_text(const FunctionSpec& spec, const CheckResult& findings);

/// The properties that hold, or those that do not, as a list.
std::string properties_text(const Properties& properties, bool holding);

/// Of the values of the hex floats in `source`. It shows an edit that is too small to change any
/// result that is checked.
std::string hash_of_constants(std::string_view source);

/// The contract as a comment, then the definitions.
std::string with_contract(const Contract& contract, std::string_view definitions);

/// The part of `text` that with_contract() wrote for this function.
std::string_view own_text(std::string_view text, const std::string& name);

/// A header's text with what its contract says of it, ready to be compiled.
FunctionText function_text(std::string_view text, const Contract& contract);

}  // namespace polytrig::kernels
