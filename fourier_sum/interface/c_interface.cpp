// The C interface: it checks each request, hands it to a backend, and turns exceptions into
// statuses.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <new>
#include <stdexcept>
#include <vector>

#include "fourier_sum/interface/arrays.hpp"
#include "polytrig/error.hpp"
#include "polytrig/fourier_sum.h"
#include "runtime/buffer.hpp"

struct polytrig_plan {
  std::vector<std::int64_t> x_points, k_points;  ///< The leading shapes.
  int device;
  double tolerance;
  std::unique_ptr<polytrig::fourier_sum::Backend> backend;
};

namespace polytrig::fourier_sum {
namespace {

constexpr double kLeastTolerance = 1e-12;
constexpr double kLargestTolerance = 1e-2;

/// Not a string, so that reporting a lack of memory needs none.
thread_local std::array<char, 4096> last_error{};

template <class Action>
polytrig_status status_of(const Action& action) noexcept {
  const auto fail = [](polytrig_status status, const char* message) {
    std::snprintf(last_error.data(), last_error.size(), "%s", message);
    return status;
  };
  try {
    action();
    return POLYTRIG_SUCCESS;
  } catch (const runtime::OutOfMemory& error) {
    return fail(POLYTRIG_OUT_OF_MEMORY, error.what());
  } catch (const InputError& error) {
    return fail(POLYTRIG_BAD_INPUT, error.what());
  } catch (const std::bad_alloc&) {
    return fail(POLYTRIG_OUT_OF_MEMORY,
                "out of memory on the CPU: a plan needs room for copies of x, k and the weights");
  } catch (const std::exception& error) {
    return fail(POLYTRIG_FAILURE, error.what());
  }
}

polytrig_plan& checked_plan(polytrig_plan* plan) {
  if (plan == nullptr) throw InputError("the plan is NULL");
  return *plan;
}

SumOptions checked_options(double tolerance, int sign, int unit) {
  const bool is_in_range = tolerance >= kLeastTolerance && tolerance <= kLargestTolerance;
  if (!is_in_range) {
    throw InputError(fmt::format("the tolerance must be from 1e-12 to 1e-2, not {:g}", tolerance));
  }
  if (sign != 1 && sign != -1) {
    throw InputError(fmt::format("the sign must be +1 or -1, not {}", sign));
  }
  if (unit != POLYTRIG_TURNS && unit != POLYTRIG_RADIANS) {
    throw InputError(
        fmt::format("the unit must be POLYTRIG_TURNS or POLYTRIG_RADIANS, not {}", unit));
  }
  return {tolerance, sign, unit == POLYTRIG_RADIANS};
}

const char* hint_for(const polytrig_array& coordinates) {
  return coordinates.rank > 1 ? "is an array transposed?" : "for one term, add an axis of size 1";
}

Matrix coordinates_of(const polytrig_array* given, std::string_view name) {
  const polytrig_array& array = checked_array(given, name);
  if (is_complex(element_of(array.type, name))) {
    throw InputError(fmt::format(
        "{} is {}, but coordinates must be real; give the two parts of a complex one as two terms",
        name, type_text(array.type)));
  }
  const Shape shape = shape_of(array);
  if (shape.empty() || shape.back() < 1 || shape.back() > POLYTRIG_MAX_TERMS) {
    throw InputError(fmt::format("{} has shape {}, but its last axis must hold 1 to {} terms; {}",
                                 name, shape_text(shape), +POLYTRIG_MAX_TERMS, hint_for(array)));
  }
  return matrix_of(array, array.rank - 1, name);
}

std::unique_ptr<polytrig_plan> create_plan(const polytrig_array* x, const polytrig_array* k,
                                           const SumOptions& options, void* stream) {
  const Matrix x_matrix = coordinates_of(x, "x");
  const Matrix k_matrix = coordinates_of(k, "k");
  if (x_matrix.columns != k_matrix.columns) {
    throw InputError(
        fmt::format("x has shape {} and k has shape {}, but their last axes must hold the same "
                    "number of terms; {}",
                    shape_text(shape_of(*x)), shape_text(shape_of(*k)), hint_for(*x)));
  }
  if (x->device != k->device) {
    throw InputError(fmt::format("x is on {} and k is on {}, but they must be on the same device",
                                 device_text(x->device), device_text(k->device)));
  }
  auto plan = std::make_unique<polytrig_plan>();
  plan->x_points.assign(x->shape, x->shape + x->rank - 1);
  plan->k_points.assign(k->shape, k->shape + k->rank - 1);
  plan->device = x->device;
  plan->tolerance = options.tolerance;
  plan->backend = x->device == POLYTRIG_CPU
                      ? make_cpu_backend(x_matrix, k_matrix, options)
                      : make_gpu_backend(x_matrix, k_matrix, options, x->device, stream);
  return plan;
}

bool is_adjoint(int direction) {
  if (direction != POLYTRIG_FORWARD && direction != POLYTRIG_ADJOINT) {
    throw InputError(fmt::format(
        "the direction must be POLYTRIG_FORWARD or POLYTRIG_ADJOINT, not {}", direction));
  }
  return direction == POLYTRIG_ADJOINT;
}

CallKind checked_kind(const polytrig_plan& plan, int direction, int type, long long columns) {
  const CallKind kind{is_adjoint(direction), element_of(type, "w"), columns};
  if (columns < 0 || columns > kMaxColumns) {
    throw InputError(fmt::format("w has {} columns; the limit is 2^24", columns));
  }
  if (!is_double(kind.weights) && plan.tolerance < kLeastFloatTolerance) {
    throw InputError(
        fmt::format("{} weights give a complex64 result, which cannot hold a tolerance of {:g}: "
                    "the least is {:g}. Use complex128 weights",
                    type_text(type), plan.tolerance, kLeastFloatTolerance));
  }
  return kind;
}

void check_shapes(const polytrig_plan& plan, bool adjoint, Shape w, Shape out) {
  const Shape inputs = adjoint ? plan.x_points : plan.k_points;
  const Shape outputs = adjoint ? plan.k_points : plan.x_points;
  if (w.size() < inputs.size() || w.size() > inputs.size() + 1 ||
      !std::ranges::equal(w.first(inputs.size()), inputs)) {
    const bool has_columns_first = !w.empty() && std::ranges::equal(w.subspan(1), inputs);
    throw InputError(
        fmt::format("w has shape {}, but {} needs the leading shape of {}, {}, and then at most "
                    "one axis of columns{}",
                    shape_text(w), adjoint ? "the adjoint" : "the sum", adjoint ? "x" : "k",
                    shape_text(inputs), has_columns_first ? "; is it transposed?" : ""));
  }
  const Shape columns = w.subspan(inputs.size());
  if (out.size() != outputs.size() + columns.size() ||
      !std::ranges::equal(out.first(outputs.size()), outputs) ||
      !std::ranges::equal(out.subspan(outputs.size()), columns)) {
    std::vector<std::int64_t> wanted(outputs.begin(), outputs.end());
    if (!columns.empty()) wanted.push_back(columns[0]);
    throw InputError(fmt::format("out has shape {}, but the result has shape {}", shape_text(out),
                                 shape_text(wanted)));
  }
}

void execute(polytrig_plan& plan, int direction, const polytrig_array& w, const polytrig_array& out,
             void* stream) {
  for (const auto& [name, device] : {std::pair{"w", w.device}, std::pair{"out", out.device}}) {
    if (device == plan.device) continue;
    throw InputError(
        fmt::format("{} is on {}, but x and k are on {}: all must be on the same device", name,
                    device_text(device), device_text(plan.device)));
  }
  const bool adjoint = is_adjoint(direction);
  check_shapes(plan, adjoint, shape_of(w), shape_of(out));
  const int result_type =
      is_double(element_of(w.type, "w")) ? POLYTRIG_COMPLEX128 : POLYTRIG_COMPLEX64;
  if (out.type != result_type) {
    throw InputError(fmt::format("out is {}, but {} weights give a {} result", type_text(out.type),
                                 type_text(w.type), type_text(result_type)));
  }
  const auto x_axes = static_cast<int>(plan.x_points.size());
  const auto k_axes = static_cast<int>(plan.k_points.size());
  const Matrix weights = matrix_of(w, adjoint ? x_axes : k_axes, "w");
  checked_kind(plan, direction, w.type, weights.columns);
  require_separate(w, out);
  if (weights.columns == 0) return;
  plan.backend->execute(adjoint, weights, matrix_of(out, adjoint ? k_axes : x_axes, "out"), stream);
}

}  // namespace

extern "C" {

const char* polytrig_last_error() { return last_error.data(); }

polytrig_status polytrig_plan_create(polytrig_plan** plan, const polytrig_array* x,
                                     const polytrig_array* k, double tolerance, int sign, int unit,
                                     void* stream) {
  return status_of([&] {
    if (plan == nullptr) throw InputError("the address for the plan is NULL");
    *plan = nullptr;
    *plan = create_plan(x, k, checked_options(tolerance, sign, unit), stream).release();
  });
}

void polytrig_plan_destroy(polytrig_plan* plan) { delete plan; }

polytrig_status polytrig_plan_execute(polytrig_plan* plan, int direction, const polytrig_array* w,
                                      const polytrig_array* out, void* stream) {
  return status_of([&] {
    execute(checked_plan(plan), direction, checked_array(w, "w"), checked_array(out, "out"),
            stream);
  });
}

polytrig_status polytrig_plan_prepare(polytrig_plan* plan, int direction, int type, int64_t columns,
                                      polytrig_choice* choice) {
  return status_of([&] {
    CallKind kind = checked_kind(checked_plan(plan), direction, type, columns);
    kind.columns = std::max(kind.columns, 1LL);
    const Choice& chosen = plan->backend->prepare(kind);
    if (choice == nullptr) return;
    *choice = {chosen.method.c_str(), chosen.reason.c_str(), chosen.expected_error,
               plan->backend->workspace_bytes()};
  });
}

polytrig_status polytrig_plan_set_method(polytrig_plan* plan, const char* method) {
  return status_of(
      [&] { checked_plan(plan).backend->set_method(method != nullptr ? method : ""); });
}

}  // extern "C"
}  // namespace polytrig::fourier_sum
