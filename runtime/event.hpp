#pragma once

#include <memory>

namespace polytrig::runtime {

/// A mark in the GPU's queue, stamped by the GPU's own clock.
class Event {
 public:
  Event();

  void record() const;

  /// Waits until the GPU has passed the mark. Returns at once if it was never recorded.
  void wait() const;

  /// Waits, and returns the time from `start` to this mark.
  [[nodiscard]] double ms_since(const Event& start) const;

 private:
  std::shared_ptr<void> handle_;
};

}  // namespace polytrig::runtime
