#pragma once

#include <memory>

namespace polytrig::runtime {

/// A CUDA event on the default stream.
class Event {
 public:
  Event();

  void record() const;

  /// Waits until the GPU has reached the event. Returns at once if it was never recorded.
  void wait() const;

  /// The same, for at most `seconds`. After that it abandons the GPU, which only a new process gets
  /// back, and returns false.
  [[nodiscard]] bool wait_or_abandon(double seconds) const;

  /// Waits, and returns the GPU's time from `start` to this event.
  [[nodiscard]] double ms_since(const Event& start) const;

 private:
  std::shared_ptr<void> handle_;
};

}  // namespace polytrig::runtime
