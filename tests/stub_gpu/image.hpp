// What the stub driver needs to know of a cubin or of PTX.
#pragma once

#include <elf.h>

#include <cmath>
#include <cstring>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace stub {

/// From this version of the cubin format on, the architecture is the second byte of the flags.
/// CUDA 13 writes it for every architecture, and CUDA 12.8 from sm_100 on.
constexpr int kNewCubinAbi = 8;

struct Image {
  bool is_ptx = false;
  int architecture = 0;  ///< 0 if the image is malformed.
  int least_cuda_version = 0;
  std::map<std::string, int> section_bytes;
  std::map<std::string, std::size_t> variable_bytes;

  /// Empty if there is no such kernel. An image without sections is taken to have every kernel.
  [[nodiscard]] std::optional<int> static_shared_bytes(const std::string& kernel) const {
    if (!section_bytes.empty() && !section_bytes.contains(".text." + kernel)) return std::nullopt;
    const auto shared = section_bytes.find(".nv.shared." + kernel);
    if (shared == section_bytes.end()) return 0;
    // From sm_90 on, the section includes the KiB that the driver keeps for itself.
    return architecture >= 90 && shared->second >= 1024 ? shared->second - 1024 : shared->second;
  }
};

inline Image read_ptx(std::string_view text) {
  const auto number_after = [&](std::string_view word) {
    const std::size_t at = text.find(word);
    return at == std::string_view::npos ? 0 : std::stod(std::string(text.substr(at + word.size())));
  };
  // PTX 8.4 is that of CUDA 12.4, and PTX 9.0 that of CUDA 13.0.
  const int tenths = static_cast<int>(std::lround(10 * number_after(".version ")));
  return {.is_ptx = true,
          .architecture = static_cast<int>(number_after(".target sm_")),
          .least_cuda_version = 1000 * (tenths / 10 + 4) + 10 * (tenths % 10)};
}

inline Image read_cubin(const char* bytes) {
  const auto read = [&]<class T>(T record, std::size_t table, std::size_t index) {
    std::memcpy(&record, bytes + table + index * sizeof(T), sizeof(T));
    return record;
  };
  const Elf64_Ehdr header = read(Elf64_Ehdr{}, 0, 0);
  const auto section = [&](std::size_t i) { return read(Elf64_Shdr{}, header.e_shoff, i); };

  const bool is_new = header.e_ident[EI_ABIVERSION] >= kNewCubinAbi;
  Image image{.architecture = static_cast<int>(header.e_flags >> (is_new ? 8 : 0) & 0xff)};
  image.least_cuda_version = !is_new ? 12000 : image.architecture >= 100 ? 12080 : 13000;
  for (int i = 0; i < header.e_shnum; ++i) {
    const Elf64_Shdr entry = section(i);
    image.section_bytes[bytes + section(header.e_shstrndx).sh_offset + entry.sh_name] =
        static_cast<int>(entry.sh_size);
    if (entry.sh_type != SHT_SYMTAB) continue;
    for (std::size_t k = 0; k < entry.sh_size / sizeof(Elf64_Sym); ++k) {
      const Elf64_Sym symbol = read(Elf64_Sym{}, entry.sh_offset, k);
      image.variable_bytes[bytes + section(entry.sh_link).sh_offset + symbol.st_name] =
          symbol.st_size;
    }
  }
  return image;
}

inline Image read_image(const char* bytes) {
  return std::strncmp(bytes, ELFMAG, SELFMAG) == 0 ? read_cubin(bytes) : read_ptx(bytes);
}

}  // namespace stub
