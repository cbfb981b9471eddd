#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace polytrig::runtime {

/// A loaded shared object. Its functions stay valid while a copy of this object lives.
class SharedLibrary {
 public:
  /// The first of the files that loads. A name without a slash is looked up by the system's loader.
  static std::optional<SharedLibrary> open_first(const std::vector<std::string>& files);

  /// Where the loader found it.
  [[nodiscard]] std::filesystem::path folder() const;

  [[nodiscard]] bool has(const char* name) const;

  /// Throws InputError if the library has no such symbol.
  template <class Signature>
  [[nodiscard]] Signature* function(const char* name) const {
    return reinterpret_cast<Signature*>(symbol(name));
  }

  template <class Signature>
  void bind(Signature*& pointer, const char* name) const {
    pointer = function<Signature>(name);
  }

 private:
  SharedLibrary(void* handle, std::string file);
  [[nodiscard]] void* symbol(const char* name) const;

  std::shared_ptr<void> handle_;
  std::string file_;
};

}  // namespace polytrig::runtime
