// Reading and writing whole files. Failures throw InputError with the path and the system's reason.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace polytrig {

/// Throws InputError: "cannot ACTION 'PATH': " and the system's words for the error.
[[noreturn]] void fail_on(std::string_view action, const std::filesystem::path& path, int error);

/// The size of a regular file, without reading it.
std::uintmax_t file_size(const std::filesystem::path& path);

/// The file's bytes. A file larger than `max_bytes` is refused before it is read.
std::string read_file(const std::filesystem::path& path, std::uintmax_t max_bytes = 1U << 30);

/// Writes the file whole or not at all: readers see the old content until the new one is complete.
/// A symbolic link is followed; a device or a pipe is written in place.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Throws now if write_file would fail later. Call it before a long computation, whose result would
/// otherwise be lost.
void require_writable(const std::filesystem::path& path);

/// A fresh folder that is removed with its content.
class TemporaryFolder {
 public:
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace polytrig
