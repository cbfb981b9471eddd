// Runs a user's kernel on the GPU. A first run, with precise functions, gives the
// reference that each substitute is compared with.
#pragma once

#include "apps/user_kernel/arguments.hpp"
#include "apps/user_kernel/deviation.hpp"
#include "apps/user_kernel/replacement.hpp"
#include "apps/user_kernel/substitute.hpp"
#include "runtime/buffer.hpp"
#include "runtime/measure/timing.hpp"

namespace polytrig::apps::user_kernel {

/// The kernel with one choice of substitutes, loaded.
struct Variant {
  runtime::Module module;
  runtime::Kernel kernel;
  /// The symbol of each variable in this module, by its name in C++.
  std::map<std::string, std::string> symbols;
};

class Harness {
 public:
  /// Throws InputError if the file does not compile, the arguments do not match, there is no GPU,
  /// or the kernel faults, does not end or writes nothing.
  explicit Harness(Description description);
  Harness(const Harness&) = delete;
  Harness& operator=(const Harness&) = delete;

  [[nodiscard]] const Description& description() const { return description_; }
  [[nodiscard]] const Survey& survey() const { return survey_; }
  /// Of all sines and cosines of floats.
  [[nodiscard]] const AngleRange& angles() const { return angles_; }
  [[nodiscard]] const std::string& source_hash() const { return source_hash_; }
  [[nodiscard]] std::string input_hash() const;
  /// The time in which the GPU's own copy moves as many bytes as the kernel's arrays hold. An array
  /// that is updated in place counts twice.
  [[nodiscard]] double copy_ms() const { return copy_ms_; }

  /// Compiles the user's file with `header` included before it, or with some calls replaced.
  /// `options` are all that nvcc gets. Safe to call from several threads at once.
  [[nodiscard]] Variant build(const std::string& header,
                              const std::vector<std::string>& options) const;
  [[nodiscard]] Variant build(const Replacements& replacements,
                              const std::vector<std::string>& options) const;

  /// Whether a multiprocessor has the registers for one block.
  [[nodiscard]] bool fits(const Variant& variant) const;

  /// Runs the variant once and compares its outputs with the reference. Each error is the largest
  /// over the output arrays.
  Deviation check(const Variant& variant);

  /// Every launch starts from the same data. The variant must outlive the contender.
  runtime::Contender contender(const Variant& variant);

 private:
  /// An array that the kernel may write to: an argument's, or a __device__ variable.
  struct Output {
    const runtime::DeviceBuffer* buffer = nullptr;  ///< Null for a variable.
    std::string variable;
    const Parameter* layout = nullptr;
    numpy::Array initial;
    runtime::DeviceBuffer initial_on_gpu;
    numpy::Array reference;
    bool is_written = false;  ///< Whether any variant so far has changed it.
  };

  [[nodiscard]] Variant load(const CompiledKernel& compiled) const;
  void place_arguments();
  void watch_variables(const Variant& variant);
  void run_reference(const Variant& variant);
  [[nodiscard]] double time_copy() const;
  void launch(const Variant& variant);
  void run_once(const Variant& variant);
  void restore(const Variant& variant) const;
  static numpy::Array download(const Variant& variant, Output& output);

  Description description_;
  Survey survey_;
  std::string source_hash_;
  std::vector<Argument> arguments_;
  std::vector<Parameter> named_globals_;  ///< Their values are among the arguments.
  std::vector<std::pair<std::string, numpy::Array>> listed_globals_;
  std::vector<runtime::DeviceBuffer> buffers_;  ///< For each argument; empty unless it is an array.
  std::vector<std::string> parameter_bytes_;    ///< Of each parameter, then of each named global.
  std::vector<void*> launch_arguments_;
  std::vector<Output> outputs_;
  AngleRange angles_;
  double copy_ms_ = 0;
};

}  // namespace polytrig::apps::user_kernel
