// Checking the caller's arrays. Every function throws InputError, naming the array and the fault.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "fourier_sum/backend.hpp"
#include "polytrig/fourier_sum.h"

namespace polytrig::fourier_sum {

constexpr long long kMaxColumns = 1LL << 24;

using Shape = std::span<const std::int64_t>;

/// Checks what must hold of any array: its type, device, rank, sizes and address.
const polytrig_array& checked_array(const polytrig_array* array, std::string_view name);

Element element_of(int type, std::string_view name);

Shape shape_of(const polytrig_array& array);

/// The first `row_axes` axes give the rows, and the next one, if there is one, the columns.
Matrix matrix_of(const polytrig_array& array, int row_axes, std::string_view name);

/// Refuses an `out` that visibly shares memory with itself or with `w`.
void require_separate(const polytrig_array& w, const polytrig_array& out);

// For messages.
std::string shape_text(Shape shape);
std::string device_text(int device);
std::string_view type_text(int type);

}  // namespace polytrig::fourier_sum
