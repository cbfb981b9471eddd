// The names that release 0.1 had in kernels/, for programs that were written against it.
#pragma once

#include "compat/remez.hpp"
#include "kernels/embedded.hpp"
#include "kernels/header/contract.hpp"
#include "kernels/search/search.hpp"
#include "runtime/buffer.hpp"
#include "runtime/inspect/inspect.hpp"
#include "runtime/measure/timing.hpp"

namespace polytrig::kernels {

using namespace polytrig;
using namespace runtime;

// An overload in this namespace would hide these.
using polytrig::to_string;
using runtime::to_string;

using Budget = ErrorBudget;
using Contestant = Alternative;
using Findings = CheckResult;
using Generated = GeneratedHeader;
using Metric = ErrorMetric;
using Request = GenerateRequest;
using Subject = FunctionSpec;
using Target = CodeTarget;
using Winner = SearchResult;
using Worst = WorstCase;

}  // namespace polytrig::kernels

// Their arguments' types are now public. An unqualified call looks for them where those types are.
namespace polytrig {

using kernels::all_hold;
using kernels::command_of;
using kernels::contains_zero;
using kernels::cycles_in_loop;
using kernels::decimal_text;
using kernels::extent;
using kernels::function_text;
using kernels::goal_of;
using kernels::has_cosine;
using kernels::has_sine;
using kernels::is_trigonometric;
using kernels::largest_finite;
using kernels::magic_constant;
using kernels::max_degree;
using kernels::near_quarter_turns;
using kernels::ordinal_of;
using kernels::properties_text;
using kernels::radian_parts;
using kernels::radians_expression;
using kernels::reaches;
using kernels::result_count;
using kernels::round_to;
using kernels::satisfies;
using kernels::spacing;
using kernels::takes_every_input;
using kernels::traits;
using kernels::truncate_to;
using kernels::turn_factor;
using kernels::turn_length;
using kernels::turn_parts;
using kernels::value_at;
using kernels::with_contract;
using kernels::worst_by;
using runtime::stopwatch_for;

}  // namespace polytrig
