#include "cli/progress_bar.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <memory>

namespace polytrig::cli {
namespace {

class ProgressBar {
 public:
  ~ProgressBar() { clear(); }

  void show(std::string_view activity, double fraction) {
    using namespace std::chrono_literals;
    if (fraction >= 1) return clear();
    const auto now = std::chrono::steady_clock::now();
    if (now - last_shown_ < (on_terminal_ ? 100ms : 3s)) return;
    last_shown_ = now;

    constexpr int kWidth = 30;
    const std::string filled(static_cast<std::size_t>(std::max(fraction, 0.0) * kWidth), '#');
    fmt::print(stderr, "{}[{:<{}}] {:3.0f}% {}{}", on_terminal_ ? kEraseLine : "", filled, kWidth,
               100 * fraction, activity, on_terminal_ ? "" : "\n");
    visible_ = on_terminal_;
  }

 private:
  static constexpr const char* kEraseLine = "\r\x1b[K";

  void clear() {
    if (visible_) std::fputs(kEraseLine, stderr);
    visible_ = false;
  }

  bool on_terminal_ = ::isatty(STDERR_FILENO) != 0;
  bool visible_ = false;
  std::chrono::steady_clock::time_point last_shown_ = std::chrono::steady_clock::now();
};

}  // namespace

Progress progress_bar() {
  return [bar = std::make_shared<ProgressBar>()](std::string_view activity, double fraction) {
    bar->show(activity, fraction);
  };
}

}  // namespace polytrig::cli
