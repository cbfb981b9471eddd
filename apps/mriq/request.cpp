#include "apps/mriq/request.hpp"

#include <cmath>

#include "polytrig/error.hpp"

namespace polytrig::apps::mriq {

Options request_options(Request& request) {
  return {
      budget_option(request.budget),
      {"check", "auto|full|sample|none", field(request.check),
       "which voxels to compare with a float64 sum; auto takes all if that is quick"},
  };
}

Option budget_option(Budget& budget) {
  const auto read = [&budget](const std::string& text) {
    double& limit = budget.max_rel_l2_error.emplace();
    field(limit).read(text);
    if (!(limit > 0 && std::isfinite(limit))) throw InputError("it must be a positive number");
  };
  return {"max-rel-l2", "E", Field{&budget, read},
          "the error budget as a relative L2 error, in place of Parboil's pass rule",
          Limits{1e-30, 1e30}};
}

}  // namespace polytrig::apps::mriq
