// Runs a user's kernel on the GPU. A first run, with double-precision sines and cosines, gives the
// reference that each substitute is compared with.
#pragma once

#include "apps/user_kernel/arguments.hpp"
#include "apps/user_kernel/deviation.hpp"
#include "apps/user_kernel/nvcc.hpp"
#include "apps/user_kernel/substitute.hpp"
#include "runtime/buffer.hpp"
#include "runtime/measure/timing.hpp"

namespace polytrig::apps::user_kernel {

/// The kernel with one substitute, loaded.
struct Variant {
  runtime::Module module;
  runtime::Kernel kernel;
};

class Harness {
 public:
  /// Throws InputError if the file does not compile, the arguments do not match, there is no GPU,
  /// or the kernel faults, calls no sinf, cosf or sincosf, or writes nothing.
  explicit Harness(Description description);
  Harness(const Harness&) = delete;
  Harness& operator=(const Harness&) = delete;

  [[nodiscard]] const Description& description() const { return description_; }
  [[nodiscard]] const AngleRange& angles() const { return angles_; }
  [[nodiscard]] const std::string& source_hash() const { return source_hash_; }
  [[nodiscard]] std::string input_hash() const;

  /// Compiles the user's file with `header` included before it. Safe to call from several threads
  /// at once.
  [[nodiscard]] Variant build(const std::string& header,
                              const std::vector<std::string>& options) const;

  /// Runs the variant once and compares its outputs with the reference. Each error is the largest
  /// over the output arrays.
  Deviation check(const Variant& variant);

  /// Every launch starts from the same data. The variant must outlive the contender.
  runtime::Contender contender(const Variant& variant);

 private:
  /// An array that the kernel may write to.
  struct Output {
    std::size_t argument = 0;
    runtime::DeviceBuffer initial;
    numpy::Array reference;
    bool is_written = false;  ///< Whether any variant so far has changed it.
  };

  [[nodiscard]] Variant load(const CompiledKernel& compiled) const;
  void place_arguments();
  void run_reference(const Variant& variant);
  void launch(const Variant& variant);
  void restore() const;
  numpy::Array download(Output& output) const;

  Description description_;
  std::string source_hash_;
  std::vector<Argument> arguments_;
  std::vector<numpy::Array> globals_;
  std::vector<runtime::DeviceBuffer> buffers_;  ///< For each argument; empty unless it is an array.
  std::vector<std::uint64_t> addresses_;
  std::vector<void*> launch_arguments_;
  std::vector<Output> outputs_;
  AngleRange angles_;
};

}  // namespace polytrig::apps::user_kernel
