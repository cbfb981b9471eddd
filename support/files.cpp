#include "support/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "polytrig/error.hpp"
#include "support/process.hpp"

namespace polytrig {
namespace {

namespace fs = std::filesystem;

/// Writes, flushes and closes. Returns 0 or the error number.
int write_and_close(int descriptor, std::string_view bytes) {
  int error_number = 0;
  while (!bytes.empty() && error_number == 0) {
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(written);
    } else if (errno != EINTR) {
      error_number = errno;
    }
  }
  // Pipes and terminals have nothing to flush, and answer EINVAL.
  if (error_number == 0 && ::fsync(descriptor) != 0 && errno != EINVAL) error_number = errno;
  if (::close(descriptor) != 0 && error_number == 0) error_number = errno;
  return error_number;
}

bool is_device_or_pipe(const fs::path& path) {
  std::error_code ignored;
  return fs::is_other(fs::status(path, ignored));
}

/// The file that writing to `path` would change or create. Symbolic links are followed, even one
/// whose target does not exist yet.
fs::path link_target(const fs::path& path) {
  constexpr int kMaxLinks = 40;  // As in Linux.
  std::error_code error;
  fs::path target = fs::absolute(path, error);
  for (int links = 0; links < kMaxLinks; ++links) {
    target = fs::weakly_canonical(target, error);
    if (error) fail_on("write", path, error.value());
    const fs::path link = fs::read_symlink(target, error);
    if (error) return target;
    target = target.parent_path() / link;
  }
  fail_on("write", path, ELOOP);
}

}  // namespace

void fail_on(std::string_view action, const fs::path& path, int error_number) {
  throw InputError(fmt::format("cannot {} '{}': {}", action, path.string(),
                               std::generic_category().message(error_number)));
}

std::uintmax_t file_size(const fs::path& path) {
  if (is_device_or_pipe(path)) {
    throw InputError(fmt::format("cannot read '{}': it is not a regular file", path.string()));
  }
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (error) fail_on("read", path, error.value());
  return size;
}

std::string read_file(const fs::path& path, std::uintmax_t max_bytes) {
  const std::uintmax_t size = polytrig::file_size(path);
  if (size > max_bytes) {
    throw InputError(
        fmt::format("'{}' has {} bytes; the limit is {}", path.string(), size, max_bytes));
  }
  std::string bytes(size, '\0');
  std::ifstream file(path, std::ios::binary);
  if (!file || !file.read(bytes.data(), static_cast<std::streamsize>(size))) {
    fail_on("read", path, errno != 0 ? errno : EIO);
  }
  return bytes;
}

void require_writable(const fs::path& path) {
  if (path.empty()) throw InputError("the output's file name is empty");
  if (is_device_or_pipe(path)) return;
  const fs::path target = link_target(path);
  if (fs::is_directory(target)) fail_on("write", path, EISDIR);
  if (::access(target.c_str(), W_OK) != 0 && errno != ENOENT) fail_on("write", path, errno);
  if (::access(target.parent_path().c_str(), W_OK) != 0) fail_on("write", path, errno);
}

void write_file(const fs::path& path, std::string_view bytes) {
  require_writable(path);
  if (is_device_or_pipe(path)) {
    const int descriptor = ::open(path.c_str(), O_WRONLY | O_CLOEXEC);
    const int error_number = descriptor < 0 ? errno : write_and_close(descriptor, bytes);
    if (error_number != 0) fail_on("write", path, error_number);
    return;
  }

  static std::atomic<unsigned> drafts = 0;
  const fs::path target = link_target(path);
  const fs::path draft =
      target.parent_path() / fmt::format(".polytrig-{}-{}.part", ::getpid(), drafts++);
  const int descriptor = ::open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (descriptor < 0) fail_on("write", path, errno);
  if (struct stat old{}; ::stat(target.c_str(), &old) == 0) ::fchmod(descriptor, old.st_mode);
  int error_number = write_and_close(descriptor, bytes);
  if (error_number == 0 && ::rename(draft.c_str(), target.c_str()) != 0) error_number = errno;
  if (error_number != 0) {
    ::unlink(draft.c_str());
    fail_on("write", path, error_number);
  }
}

TemporaryFolder::TemporaryFolder() {
  const fs::path parent = environment_value("TMPDIR").value_or("/tmp");
  std::string pattern = parent / "polytrig-XXXXXX";
  if (::mkdtemp(pattern.data()) == nullptr) {
    throw InputError(
        fmt::format("cannot make a temporary folder in '{}': {}; set TMPDIR to another",
                    parent.string(), std::generic_category().message(errno)));
  }
  path_ = pattern;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace polytrig
