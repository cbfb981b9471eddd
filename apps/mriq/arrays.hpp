// MRI-Q's inputs and outputs as NumPy arrays, under Parboil's names in any letter case:
//   input   kx, ky, kz, x, y, z, phiR, phiI; or a complex phi for the last two
//   output  Qr, Qi; or a complex Q
// An array of several dimensions is taken in C order, however it was stored.
#pragma once

#include "apps/mriq/input.hpp"
#include "support/numpy/npz.hpp"

namespace polytrig::apps::mriq {

/// These throw InputError. The input is validated.
Input input_from_arrays(const numpy::NamedArrays& arrays);
Output output_from_arrays(const numpy::NamedArrays& arrays);
ComplexArray<double> unrounded_output_from_arrays(const numpy::NamedArrays& arrays);

/// Whether an input, or an output, would take an array of this name for one of its own.
bool is_input_array(std::string_view name);
bool is_output_array(std::string_view name);

/// In float64 where float32 would lose something.
std::string input_npz(const Input& input);
std::string output_npz(const Output& output);

/// One complex64 array.
std::string output_npy(const Output& output);

}  // namespace polytrig::apps::mriq
