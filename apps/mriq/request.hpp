// What `polytrig mriq` and a config of MRI-Q both ask for, whatever the input and the methods.
#pragma once

#include "apps/mriq/quality.hpp"
#include "support/options.hpp"

namespace polytrig::apps::mriq {

struct Request {
  Budget budget;
  std::string check = "auto";  ///< As choose_check takes it.
};

Options request_options(Request& request);

/// That table's row for the budget, which `tune` and `sfu smallest` take too.
Option budget_option(Budget& budget);

}  // namespace polytrig::apps::mriq
