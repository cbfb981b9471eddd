#include "apps/numpy/npz.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include "apps/numpy/bytes.hpp"
#include "apps/numpy/npy.hpp"

namespace polytrig::apps::numpy {
namespace {

// An archive is its members, each after a local header, then a directory with an entry for each,
// then an end record. Offsets within these are those of PKWARE's APPNOTE, section 4.3.
constexpr std::string_view kEntryMagic = "PK\x01\x02";
constexpr std::string_view kEndMagic = "PK\x05\x06";
constexpr std::size_t kLocalHeaderBytes = 30;
constexpr std::size_t kEntryBytes = 46;

constexpr std::size_t kStored = 0;
constexpr std::size_t kDeflated = 8;
/// Deflate cannot shrink anything by more.
constexpr std::size_t kMaxDeflateRatio = 1032;
/// 1 January 1980, the first day that the format has: the same arrays give the same file.
constexpr std::size_t kZipEpoch = 1 << 5 | 1;
constexpr std::size_t kZipVersion = 20;

std::size_t crc_of(std::string_view bytes) {
  return crc32(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

std::string inflated(std::string_view packed, std::size_t size) {
  if (size > kMaxDeflateRatio * packed.size()) throw InputError("its stated size is impossible");
  std::string bytes(size, '\0');
  z_stream stream{.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(packed.data())),
                  .avail_in = static_cast<uInt>(packed.size()),
                  .next_out = reinterpret_cast<Bytef*>(bytes.data()),
                  .avail_out = static_cast<uInt>(size)};
  if (inflateInit2(&stream, -MAX_WBITS) != Z_OK) throw std::bad_alloc();
  const int status = inflate(&stream, Z_FINISH);
  inflateEnd(&stream);
  if (status != Z_STREAM_END) throw InputError("its compressed data is damaged");
  return bytes;
}

Array read_member(std::string_view file, std::string_view entry) {
  const std::size_t method = number_at(entry, 10, 2);
  const std::size_t size = number_at(entry, 24, 4);
  if (number_at(entry, 8, 2) % 2 != 0) throw InputError("it is encrypted");
  if (method != kStored && method != kDeflated) {
    throw InputError("it is neither stored nor deflated");
  }
  if (size > kMaxArrayBytes) throw InputError("it passes the limit of 2 GiB");

  const std::size_t local = number_at(entry, 42, 4);
  const std::size_t start =
      local + kLocalHeaderBytes + number_at(file, local + 26, 2) + number_at(file, local + 28, 2);
  const std::string_view packed = bytes_at(file, start, number_at(entry, 20, 4));
  const std::string unpacked = method == kDeflated ? inflated(packed, size) : "";
  const std::string_view member = method == kDeflated ? unpacked : packed;
  if (crc_of(member) != number_at(entry, 16, 4)) throw InputError("its checksum is wrong");
  return parse_npy(member);
}

}  // namespace

NamedArrays parse_npz(std::string_view file) {
  const std::size_t end = file.rfind(kEndMagic);
  if (end == std::string_view::npos) throw InputError("the archive is truncated");
  NamedArrays arrays;
  std::size_t offset = number_at(file, end + 16, 4);
  for (std::size_t left = number_at(file, end + 10, 2); left > 0; --left) {
    const std::string_view entry = bytes_at(file, offset, kEntryBytes);
    if (!entry.starts_with(kEntryMagic)) throw InputError("the archive's directory is damaged");
    std::string_view name = bytes_at(file, offset + kEntryBytes, number_at(entry, 28, 2));
    offset += kEntryBytes + name.size() + number_at(entry, 30, 2) + number_at(entry, 32, 2);
    if (!name.ends_with(".npy")) continue;
    name = name.substr(name.rfind('/') + 1);
    name.remove_suffix(4);
    const auto read = [file, entry, name] {
      try {
        return read_member(file, entry);
      } catch (const InputError& error) {
        throw InputError(fmt::format("array '{}': {}", name, error.what()));
      }
    };
    if (!arrays.emplace(name, read).second) {
      throw InputError(fmt::format("the archive has two arrays called '{}'", name));
    }
  }
  return arrays;
}

std::string npz_bytes(const std::vector<std::pair<std::string, Array>>& arrays) {
  const auto zero_bytes = [](std::size_t count) { return std::string(count, '\0'); };
  std::string members;
  std::string directory;
  for (const auto& [array_name, array] : arrays) {
    const std::string name = array_name + ".npy";
    const std::string member = npy_bytes(array);
    const std::string size = number_bytes(member.size(), 4);
    // From the version needed to the length of the extra field, header and entry are the same.
    const std::string fields =
        fmt::format("{0}{1}{2}{3}{4}{4}{5}{6}", number_bytes(kZipVersion, 2), zero_bytes(6),
                    number_bytes(kZipEpoch, 2), number_bytes(crc_of(member), 4), size,
                    number_bytes(name.size(), 2), zero_bytes(2));
    directory += fmt::format("{}{}{}{}{}{}", kEntryMagic, number_bytes(kZipVersion, 2), fields,
                             zero_bytes(10), number_bytes(members.size(), 4), name);
    members.append(kNpzMagic).append(fields).append(name).append(member);
  }
  if (members.size() + directory.size() >= kMaxArrayBytes) {
    throw InputError("the arrays pass the limit of 2 GiB for an .npz file");
  }
  const std::string count = number_bytes(arrays.size(), 2);
  const std::string end = fmt::format("{0}{1}{2}{2}{3}{4}{5}", kEndMagic, zero_bytes(4), count,
                                      number_bytes(directory.size(), 4),
                                      number_bytes(members.size(), 4), zero_bytes(2));
  return std::move(members) + directory + end;
}

}  // namespace polytrig::apps::numpy
