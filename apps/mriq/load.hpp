#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "apps/mriq/input.hpp"

namespace polytrig::apps::mriq {

/// The input that `name` stands for: a file, taken from `folder` if the path is relative, or else
/// a recipe as in synthetic.hpp. A file is Parboil's or NumPy's, whatever its name; a folder holds
/// a .npy file for each array. Throws InputError.
Input load_input(const std::string& name, const std::filesystem::path& folder = {});

/// A sentence that names the arrays of its file that the input leaves out, if there are any.
std::optional<std::string> ignored_arrays_note(const Input& input);

/// Writes whole or not at all: for NumPy if the name ends in .npy or .npz, else in Parboil's
/// format.
void save_input(const std::filesystem::path& path, const Input& input);
void save_output(const std::filesystem::path& path, const Output& output);

Output load_output(const std::filesystem::path& path);

/// The same with all the digits that the file has.
ComplexArray<double> load_unrounded_output(const std::filesystem::path& path);

/// Whether save_input would round this input: Parboil's format has only floats.
bool saving_rounds(const std::filesystem::path& path, const Input& input);

}  // namespace polytrig::apps::mriq
