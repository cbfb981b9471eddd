#include "apps/user_kernel/namesakes.hpp"

#include <algorithm>
#include <cctype>

#include "apps/user_kernel/replacement.hpp"
#include "polytrig/error.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace polytrig::apps::user_kernel {
namespace {

/// The PTX with the library's function at these calls. Empty if it does not compile.
std::string ptx_with_library(const Survey& survey, const std::vector<std::size_t>& calls,
                             const Description& description, int architecture) {
  Replacements replacements;
  for (const std::size_t index : calls) {
    const Call& call = survey.calls[index];
    replacements[index] = {
        "the library", call.function,
        "::" + library_name(call.function, call.site.spelling.unit, call.type.value_or(Type::f32))};
  }
  const Rewrite code = rewrite(survey, description.kernel, replacements);
  std::string ptx;
  try {
    ptx = compile_to_ptx(description, code.header, architecture, code.files).ptx;
  } catch (const InputError&) {
    return "";
  }
  // The names of what is private to a file hold a hash of the temporary folder.
  std::string text;
  for (std::string& line : split(ptx, '\n')) {
    if (line.find("_INTERNAL_") != std::string::npos ||
        line.find("_GLOBAL__N_") != std::string::npos)
      std::erase_if(line, [](unsigned char c) { return std::isxdigit(c) != 0; });
    text += line + '\n';
  }
  return text;
}

}  // namespace

void hold_back_namesakes(Survey& survey, const std::vector<Site>& declarations,
                         const Description& description, int architecture) {
  // The first trial changes nothing. Each other has the calls of one site, which differ in type.
  std::vector<std::vector<std::size_t>> trials(1);
  for (std::size_t i = 0; i < survey.calls.size(); ++i) {
    Call& call = survey.calls[i];
    if (std::ranges::count(declarations, call.site.callee, &Site::callee) == 0) continue;
    if (!call.obstacle.empty()) {
      call.obstacle = kOwnFunctionObstacle;
      continue;
    }
    const Site* last = trials.size() > 1 ? &survey.calls[trials.back()[0]].site : nullptr;
    if (last == nullptr || last->file != call.site.file || last->begin != call.site.begin)
      trials.emplace_back();
    trials.back().push_back(i);
  }
  if (trials.size() == 1) return;
  std::vector<std::string> ptx(trials.size());
  parallel_for(trials.size(), [&](std::size_t t) {
    ptx[t] = ptx_with_library(survey, trials[t], description, architecture);
  });
  for (std::size_t t = 1; t < trials.size(); ++t) {
    if (!ptx[t].empty() && ptx[t] == ptx[0]) continue;
    for (const std::size_t i : trials[t]) survey.calls[i].obstacle = kOwnFunctionObstacle;
  }
}

}  // namespace polytrig::apps::user_kernel
