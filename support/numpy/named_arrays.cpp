#include "support/numpy/named_arrays.hpp"

#include <fmt/format.h>

#include "polytrig/error.hpp"
#include "support/files.hpp"
#include "support/numpy/npy.hpp"
#include "support/text.hpp"

namespace polytrig::numpy {

void with_named_arrays(const std::filesystem::path& path,
                       const std::function<void(const NamedArrays&)>& use) {
  std::error_code ignored;
  const bool is_folder = is_directory(path, ignored);
  const std::string archive = is_folder ? "" : read_file(path, kMaxArrayBytes);
  try {
    if (archive.starts_with(kNpyMagic)) throw InputError("it is a single array, not an .npz file");
    if (!is_folder && !archive.starts_with("PK")) {
      throw InputError("it is not an .npz file, as numpy.savez writes");
    }
    if (!is_folder) return use(parse_npz(archive));
    NamedArrays arrays;
    for (const auto& entry : std::filesystem::directory_iterator(path, ignored)) {
      const std::filesystem::path& file = entry.path();
      if (lower_case(file.extension().string()) != ".npy") continue;
      arrays[file.stem()] = [file] { return read_npy(file); };
    }
    if (arrays.empty()) throw InputError("it is a directory without .npy files");
    use(arrays);
  } catch (const InputError& error) {
    throw InputError(fmt::format("'{}': {}", path.string(), error.what()));
  }
}

}  // namespace polytrig::numpy
