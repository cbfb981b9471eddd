#include "runtime/event.hpp"

#include <chrono>
#include <thread>

#include "runtime/driver.hpp"

namespace polytrig::runtime {

Event::Event() {
  cuda::Handle handle = nullptr;
  cuda::check(cuda::driver().create_event(&handle, 0), "creating an event");
  handle_.reset(handle, [](cuda::Handle event) { cuda::driver().destroy_event(event); });
}

void Event::record() const {
  cuda::check(cuda::driver().record_event(handle_.get(), nullptr), "recording an event");
}

void Event::wait() const {
  cuda::check(cuda::driver().wait_for_event(handle_.get()), "running a kernel");
}

bool Event::wait_or_abandon(double seconds) const {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::duration<double>(seconds);
  // Asking for the time of an event does not wait for it.
  float ms = 0;
  while (cuda::driver().elapsed_ms(&ms, handle_.get(), handle_.get()) == cuda::kNotReady) {
    if (std::chrono::steady_clock::now() > deadline) {
      cuda::abandon_gpu();
      return false;
    }
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  wait();
  return true;
}

double Event::ms_since(const Event& start) const {
  wait();
  float ms = 0;
  cuda::check(cuda::driver().elapsed_ms(&ms, start.handle_.get(), handle_.get()), "timing");
  return ms;
}

}  // namespace polytrig::runtime
