// The exceptions that polytrig throws. what() is a message for the user, which names the cause.
#pragma once

#include <stdexcept>

namespace polytrig {

/// The request is malformed, past a stated limit or impossible on this machine. Exit status 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The request is sound, but a check failed or a budget cannot be met. Exit status 1.
class CheckFailed : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace polytrig
