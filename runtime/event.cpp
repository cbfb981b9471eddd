#include "runtime/event.hpp"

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

double Event::ms_since(const Event& start) const {
  wait();
  float ms = 0;
  cuda::check(cuda::driver().elapsed_ms(&ms, start.handle_.get(), handle_.get()), "timing");
  return ms;
}

}  // namespace polytrig::runtime
