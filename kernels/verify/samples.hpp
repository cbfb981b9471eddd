// Inputs that stand in for a domain where it cannot be swept. They are the same on every machine.
// All but the fixed values are of the domain's finite part.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "kernels/families/family.hpp"

namespace polytrig::kernels {

/// The finite domain's ends and zeros, powers of two, and the hard inputs of its family.
std::vector<double> hard_inputs(const FunctionSpec& spec);

/// Random finite inputs of the domain. Every prefix is a fair mix of several distributions.
std::vector<double> random_inputs(const FunctionSpec& spec, std::size_t count, std::uint64_t seed);

/// Random inputs of the domain at all distances from `x`, from the next number to 2^-8 of it.
std::vector<double> inputs_around(const FunctionSpec& spec, double x, std::size_t count);

/// The special values of the domain, those of NaN, and on either side of its finite part the fixed
/// values at up to `count` inputs.
std::vector<SpecialValue> fixed_values(const FunctionSpec& spec, int count);

/// For each of `inputs` in turn, the correctly rounded value of each result.
/// For the function of atan2's ratio, `inputs` are pairs: y, x, y, x.
std::vector<SpecialValue> exact_values(const FunctionSpec& spec, const std::vector<double>& inputs);

/// Each input in decimal. Those of atan2 alternate y and x, and each pair becomes "(y, x)".
std::vector<std::string> input_texts(const FunctionSpec& spec, const std::vector<double>& inputs);

/// Every finite input of the domain.
std::vector<double> all_inputs(const FunctionSpec& spec);

/// The number of finite inputs of the domain.
std::uint64_t finite_input_count(const FunctionSpec& spec);

}  // namespace polytrig::kernels
