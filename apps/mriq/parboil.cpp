#include "apps/mriq/parboil.hpp"

#include <fmt/format.h>

#include <bit>
#include <fstream>

#include "polytrig/error.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"

namespace polytrig::apps::mriq {
namespace {

static_assert(std::endian::native == std::endian::little, "the files are read as they lie");

template <class T>
std::vector<T> read_values(std::istream& stream, std::size_t count) {
  std::vector<T> values(count);
  if (!stream.read(reinterpret_cast<char*>(values.data()), count * sizeof(T))) {
    throw InputError("the file is truncated: it ends within its header or an array");
  }
  return values;
}

void check_file_size(std::uintmax_t size, std::uintmax_t expected, const std::string& counts) {
  if (size == expected) return;
  throw InputError(fmt::format("the file is {}: its size is {} bytes, but {} needs {}",
                               size < expected ? "truncated" : "oversized", size, counts,
                               expected));
}

template <class Content>
Content read_path(const std::filesystem::path& path,
                  Content (*read)(std::istream&, std::uintmax_t)) {
  const std::uintmax_t size = polytrig::file_size(path);
  std::ifstream stream(path, std::ios::binary);
  try {
    if (!stream) throw InputError(std::generic_category().message(errno));
    return read(stream, size);
  } catch (const InputError& error) {
    throw InputError(fmt::format("'{}': {}", path.string(), error.what()));
  }
}

}  // namespace

Input read_parboil_input(std::istream& stream, std::uintmax_t size) {
  const auto counts = read_values<std::int32_t>(stream, 2);
  const long long samples = counts[0];
  const long long voxels = counts[1];
  if (samples > 0 && voxels > 0) {
    check_file_size(size, 4 * (2 + 5 * samples + 3 * voxels),
                    fmt::format("a header with numK = {} and numX = {}", samples, voxels));
  }
  check_counts(samples, voxels);

  Input input;
  for (const InputArray& array : kInputArrays) {
    input.*array.values = read_values<float>(stream, array.per_voxel ? voxels : samples);
  }
  validate(input);
  return input;
}

Output read_parboil_output(std::istream& stream, std::uintmax_t size) {
  const long long voxels = read_values<std::uint32_t>(stream, 1)[0];
  check_file_size(size, 4 * (1 + 2 * voxels), fmt::format("a header with numX = {}", voxels));
  check_counts(1, voxels);
  return {read_values<float>(stream, voxels), read_values<float>(stream, voxels)};
}

Input read_parboil_input(const std::filesystem::path& path) {
  return read_path<Input>(path, read_parboil_input);
}

Output read_parboil_output(const std::filesystem::path& path) {
  return read_path<Output>(path, read_parboil_output);
}

void write_parboil_input(const std::filesystem::path& path, const Input& input) {
  std::string bytes(bytes_of(std::vector<std::int32_t>{input.samples(), input.voxels()}));
  for (const InputArray& array : kInputArrays) bytes += bytes_of(input.*array.values);
  write_file(path, bytes);
}

void write_parboil_output(const std::filesystem::path& path, const Output& output) {
  std::string bytes(bytes_of(std::vector{static_cast<std::uint32_t>(output.re.size())}));
  bytes += bytes_of(output.re);
  bytes += bytes_of(output.im);
  write_file(path, bytes);
}

}  // namespace polytrig::apps::mriq
