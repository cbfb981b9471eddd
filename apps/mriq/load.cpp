#include "apps/mriq/load.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fstream>

#include "apps/mriq/arrays.hpp"
#include "apps/mriq/parboil.hpp"
#include "apps/mriq/synthetic.hpp"
#include "polytrig/error.hpp"
#include "support/files.hpp"
#include "support/numpy/named_arrays.hpp"
#include "support/numpy/npy.hpp"
#include "support/text.hpp"

namespace polytrig::apps::mriq {
namespace {

std::string extension_of(const std::filesystem::path& path) {
  return lower_case(path.extension().string());
}

/// NumPy's two magic numbers, read as Parboil's first count, exceed its limit. So no file can be
/// taken for both formats.
bool begins_with(const std::filesystem::path& path, std::string_view magic) {
  if (std::error_code ignored; !is_regular_file(path, ignored)) return false;
  std::string start(magic.size(), '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start == magic;
}

bool holds_arrays(const std::filesystem::path& path) {
  std::error_code ignored;
  return is_directory(path, ignored) || begins_with(path, numpy::kNpzMagic);
}

template <class Content>
Content read_arrays(const std::filesystem::path& path,
                    Content (*from_arrays)(const numpy::NamedArrays&)) {
  Content content;
  numpy::with_named_arrays(path, [&](const auto& arrays) { content = from_arrays(arrays); });
  return content;
}

[[noreturn]] void refuse_single_array(const std::filesystem::path& path) {
  throw InputError(
      fmt::format("'{}' is a single array, but an input has kx, ky, kz, x, y, z, phiR and phiI: "
                  "use an .npz file",
                  path.string()));
}

}  // namespace

Input load_input(const std::string& name, const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / name;
  if (std::error_code ignored; !is_regular_file(path, ignored)) {
    if (const auto recipe = parse_recipe(name)) return synthesize(*recipe);
    if (!exists(path, ignored) && name.find_first_of("./") == std::string::npos) {
      throw InputError(fmt::format(
          "'{}' is neither a file nor a built-in input: scattered, radial or spiral", name));
    }
  }
  if (begins_with(path, numpy::kNpyMagic)) refuse_single_array(path);
  return holds_arrays(path) ? read_arrays(path, input_from_arrays) : read_parboil_input(path);
}

std::optional<std::string> ignored_arrays_note(const Input& input) {
  if (input.ignored_arrays.empty()) return std::nullopt;
  return fmt::format("these arrays are ignored, as MRI-Q's sum has no place for them: '{}'",
                     fmt::join(input.ignored_arrays, "', '"));
}

void save_input(const std::filesystem::path& path, const Input& input) {
  if (extension_of(path) == ".npy") refuse_single_array(path);
  if (extension_of(path) == ".npz") return write_file(path, input_npz(input));
  write_parboil_input(path, input);
}

void save_output(const std::filesystem::path& path, const Output& output) {
  if (extension_of(path) == ".npy") return write_file(path, output_npy(output));
  if (extension_of(path) == ".npz") return write_file(path, output_npz(output));
  write_parboil_output(path, output);
}

Output load_output(const std::filesystem::path& path) {
  return converted<float>(load_unrounded_output(path));
}

ComplexArray<double> load_unrounded_output(const std::filesystem::path& path) {
  if (begins_with(path, numpy::kNpyMagic)) {
    return unrounded_output_from_arrays({{"Q", [&] { return numpy::read_npy(path); }}});
  }
  return holds_arrays(path) ? read_arrays(path, unrounded_output_from_arrays)
                            : converted<double>(read_parboil_output(path));
}

bool saving_rounds(const std::filesystem::path& path, const Input& input) {
  return extension_of(path) != ".npz" && is_rounded(input);
}

}  // namespace polytrig::apps::mriq
