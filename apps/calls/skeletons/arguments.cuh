// What the host and the kernels agree on.
#pragma once

namespace polytrig::apps::calls {

/// The widest load of a GPU thread.
constexpr int kVectorBytes = 16;

struct KernelArguments {
  const void* input;
  void* output;
  /// The step from one input of a chain to the next, as the bits of a Real. Converting it in the
  /// kernel would put it in a register, and reading that would slow the function under test.
  unsigned long long step;
  float constant;    ///< The second argument of powf and division, hidden from the compiler.
  unsigned rounds;   ///< Iterations of a chain's unrolled loop.
  unsigned zero;     ///< Always 0, which the compiler cannot know.
  unsigned threads;  ///< In the whole launch.
};

}  // namespace polytrig::apps::calls
