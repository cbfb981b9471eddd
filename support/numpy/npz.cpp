#include "support/numpy/npz.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include "support/numpy/bytes.hpp"
#include "support/numpy/npy.hpp"

namespace polytrig::numpy {
namespace {

// An archive is its members, each after a local header, then a directory with an entry for each,
// then an end record. Offsets within these are those of PKWARE's APPNOTE, section 4.3.
constexpr std::string_view kEntryMagic = "PK\x01\x02";
constexpr std::string_view kEndMagic = "PK\x05\x06";
constexpr std::string_view kZip64LocatorMagic = "PK\x06\x07";
constexpr std::size_t kZip64LocatorBytes = 20;
constexpr std::size_t kZip64FieldId = 1;
constexpr std::size_t kLocalHeaderBytes = 30;
constexpr std::size_t kEntryBytes = 46;

constexpr std::size_t kStored = 0;
constexpr std::size_t kDeflated = 8;
/// Deflate's best possible ratio. A member that claims a better one is damaged.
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

/// The content of the extra field with this id, among an entry's extra fields; empty if absent.
std::string_view extra_field(std::string_view fields, std::size_t id) {
  while (fields.size() >= 4) {
    const std::string_view content = bytes_at(fields, 4, number_at(fields, 2, 2));
    if (number_at(fields, 0, 2) == id) return content;
    fields.remove_prefix(4 + content.size());
  }
  return {};
}

Array read_member(std::string_view file, std::string_view entry, std::string_view extra_fields) {
  // In a zip64 archive a number may be all ones. Its value then comes next in the zip64 field.
  std::size_t wide_numbers = 0;
  const auto wide_number_at = [&](std::size_t offset) {
    const std::size_t number = number_at(entry, offset, 4);
    if (number != 0xffffffff) return number;
    return number_at(extra_field(extra_fields, kZip64FieldId), 8 * wide_numbers++, 8);
  };
  const std::size_t size = wide_number_at(24);
  const std::size_t packed_size = wide_number_at(20);
  const std::size_t local = wide_number_at(42);

  const std::size_t method = number_at(entry, 10, 2);
  if (number_at(entry, 8, 2) % 2 != 0) throw InputError("it is encrypted");
  if (method != kStored && method != kDeflated) {
    throw InputError("it is neither stored nor deflated");
  }
  if (size > kMaxArrayBytes) throw InputError("it passes the limit of 2 GiB");

  const std::string_view header = bytes_at(file, local, kLocalHeaderBytes);
  const std::size_t start =
      local + kLocalHeaderBytes + number_at(header, 26, 2) + number_at(header, 28, 2);
  const std::string_view packed = bytes_at(file, start, packed_size);
  const std::string unpacked = method == kDeflated ? inflated(packed, size) : "";
  const std::string_view member = method == kDeflated ? unpacked : packed;
  if (crc_of(member) != number_at(entry, 16, 4)) throw InputError("its checksum is wrong");
  return parse_npy(member);
}

struct ZipDirectory {
  std::size_t offset, entries;
};

ZipDirectory find_directory(std::string_view file) {
  const std::size_t end = file.rfind(kEndMagic);
  if (end == std::string_view::npos) throw InputError("the archive is truncated");
  const std::string_view locator = file.substr(end - std::min(end, kZip64LocatorBytes));
  if (!locator.starts_with(kZip64LocatorMagic)) {
    return {number_at(file, end + 16, 4), number_at(file, end + 10, 2)};
  }
  const std::string_view zip64_end = bytes_at(file, number_at(locator, 8, 8), 56);
  return {number_at(zip64_end, 48, 8), number_at(zip64_end, 32, 8)};
}

}  // namespace

NamedArrays parse_npz(std::string_view file) {
  NamedArrays arrays;
  for (auto [offset, left] = find_directory(file); left > 0; --left) {
    const std::string_view entry = bytes_at(file, offset, kEntryBytes);
    if (!entry.starts_with(kEntryMagic)) throw InputError("the archive's directory is damaged");
    std::string_view name = bytes_at(file, offset + kEntryBytes, number_at(entry, 28, 2));
    offset += kEntryBytes + name.size();
    const std::string_view extra_fields = bytes_at(file, offset, number_at(entry, 30, 2));
    offset += extra_fields.size() + number_at(entry, 32, 2);
    if (!name.ends_with(".npy")) continue;
    name = name.substr(name.rfind('/') + 1);
    name.remove_suffix(4);
    const auto read = [file, entry, extra_fields, name] {
      try {
        return read_member(file, entry, extra_fields);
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

}  // namespace polytrig::numpy
