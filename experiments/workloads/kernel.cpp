// The user's own kernel as a workload. A point is a way to compile it: as it is, with fast math,
// with a substitute chosen for each call, or with one for every sine and cosine of the file.
#include <fmt/format.h>

#include <algorithm>

#include "apps/user_kernel/advice.hpp"
#include "apps/user_kernel/flags.hpp"
#include "apps/user_kernel/patch.hpp"
#include "apps/user_kernel/report.hpp"
#include "experiments/option_axes.hpp"
#include "experiments/workloads/kernel_config.hpp"
#include "experiments/workloads/list.hpp"
#include "experiments/workloads/recommend.hpp"
#include "kernels/families/family.hpp"
#include "kernels/search/spelling.hpp"
#include "support/files.hpp"

namespace polytrig::experiments {
namespace {

namespace user_kernel = apps::user_kernel;

constexpr int kUsualSubstituteDegree = 7;

/// After this many faults, the kernel is taken to bear no approximation.
constexpr std::size_t kMaxFaultsOfSearch = 8;

bool is_per_call(const std::string& method) {
  return method == "per_call" || method == "per_call+fast_math";
}

/// The methods that are no substitute for a whole file parse as `original`.
user_kernel::Substitute parse_kernel_method(const std::string& method) {
  return user_kernel::parse_substitute(is_per_call(method) || method == "fast_math" ? "original"
                                                                                    : method);
}

user_kernel::Substitute substitute_of(const Json& point) {
  user_kernel::Substitute substitute = parse_kernel_method(plain_text(point["method"]));
  if (substitute.has_degree() && substitute.parameter.empty()) {
    substitute.parameter = std::to_string(point.value("degree", kUsualSubstituteDegree));
  }
  if (const auto word = field_of<std::string>(point, "reduction")) {
    substitute.reduction = kernels::parse_choice<Period>(*word, "reduction");
  }
  substitute.rounding = kernels::parse_choice<Rounding>(point.value("rounding", "rn"), "rounding");
  return substitute;
}

/// The project's flags, as the point changes them.
std::vector<std::string> flags_of(const Json& point, std::vector<std::string> flags) {
  const std::string method = plain_text(point["method"]);
  if (method == "per_call" || !point.value("use_fast_math", true))
    std::erase(flags, user_kernel::kFastMathOption);
  if (method.ends_with("fast_math"))
    flags = user_kernel::merged_flags(flags, {user_kernel::kFastMathOption});
  return user_kernel::merged_flags(flags, compiler_options(point));
}

/// Whether a substitute for the whole file would reach any call. Complex functions call sinf.
bool calls_sinf(const user_kernel::Survey& survey) {
  return std::ranges::any_of(survey.calls, [](const user_kernel::Call& call) {
    const user_kernel::Spelling& spelling = call.site.spelling;
    return call.seen && call.seen->runs > 0 && kernels::is_sinusoid({.function = call.function}) &&
           !spelling.is_intrinsic && spelling.unit == Unit::radians && call.type == Type::f32 &&
           (spelling.is_float || call.form != user_kernel::CallForm::real);
  });
}

Json fault_json(const user_kernel::CandidateFault& fault, const user_kernel::Survey& survey) {
  Json suspects = Json::array();
  for (const user_kernel::Suspect& suspect : fault.suspects) {
    suspects.push_back({{"place", survey.place_of(survey.calls[suspect.call])},
                        {"index", suspect.call},
                        {"substitute", suspect.method},
                        {"digits", suspect.digits}});
  }
  return suspects;
}

std::vector<user_kernel::Suspect> suspects_in(const Json& faults) {
  std::vector<user_kernel::Suspect> suspects;
  for (const Json& fault : faults) {
    for (const Json& item : fault)
      suspects.push_back({item.at("index"), item.at("substitute"), item.at("digits")});
  }
  return suspects;
}

/// What the trials of one kernel share.
struct KernelContext {
  explicit KernelContext(const Config& config)
      : harness(kernel_description(config)),
        budget(kernel_budget(config)),
        search_seconds(kernel_search_seconds(config)) {}

  user_kernel::Harness harness;
  double budget;
  double search_seconds;
  std::optional<std::vector<user_kernel::CallGroup>> groups;  ///< Made by the first search.
  /// Fast math leaves doubles alone, so where all calls are in doubles, one search may serve with
  /// and without it. The key is the other flags.
  std::map<std::vector<std::string>, user_kernel::Advice> advice_for_doubles;
  /// Of `original` and `fast_math`, which as baselines are examined before any point.
  Json baseline_errors = Json::object();
};

class KernelTrial : public Trial {
 public:
  KernelTrial(KernelContext& context, const Json& point)
      : context_(context),
        harness_(context.harness),
        method_(plain_text(point["method"])),
        substitute_(substitute_of(point)),
        flags_(flags_of(point, harness_.description().flags)),
        has_own_flags_(point.size() > 1) {
    if (substitute_.family != "original" && !calls_sinf(harness_.survey())) {
      throw Skip("the kernel calls none of sinf, cosf and sincosf");
    }
  }

  /// The header is left out: the point, the input and this program determine it.
  [[nodiscard]] std::string source_hash() const override { return harness_.source_hash(); }

  void compile() override {
    header_ = substitute_header(substitute_, harness_.angles(), Device::cuda);
    variant_ = std::make_unique<user_kernel::Variant>(harness_.build(header_, flags_));
  }

  void search(const std::string& notes, const Progress& progress) override {
    if (!is_per_call(method_)) return;
    if (!notes.empty()) faults_ = Json::parse(notes);
    if (faults_.size() >= kMaxFaultsOfSearch) return;
    try {
      choose_substitutes(progress);
    } catch (const user_kernel::CandidateFault& fault) {
      faults_.push_back(fault_json(fault, harness_.survey()));
      throw SearchLost(fmt::format("with {} at {}, {}", fault.suspects[0].method,
                                   plain_text(faults_.back()[0]["place"]), fault.what()),
                       json_line(faults_));
    }
  }

  Findings examine() override {
    const user_kernel::Deviation deviation = harness_.check(*variant_);
    const Json errors = {{"rel_l2", significant(deviation.rel_l2_error, 4)},
                         {"max_abs", significant(deviation.max_abs_error, 4)},
                         {"meets_budget", deviation.rel_l2_error <= context_.budget},
                         {"check", "full"},
                         {"how", "measured"}};
    if ((method_ == "original" || method_ == "fast_math") && !has_own_flags_) {
      context_.baseline_errors[method_] = errors["rel_l2"];
    }
    Findings findings{.fields = {{"details", details()},
                                 {"errors", errors},
                                 {"registers", variant_->kernel.registers()}}};
    if (!header_.empty()) findings.file = {"header", "cuh", header_};
    if (!advice_.replacements.empty()) add_advice(findings);
    return findings;
  }

  std::optional<runtime::Contender> contender() override { return harness_.contender(*variant_); }

 private:
  void choose_substitutes(const Progress& progress) {
    auto& groups = context_.groups;
    if (!groups)
      groups = generate_candidates(harness_, context_.budget, context_.search_seconds, progress);
    std::vector<std::string> other_flags = flags_;
    std::erase(other_flags, user_kernel::kFastMathOption);
    const user_kernel::Variant as_written = *variant_;
    if (context_.advice_for_doubles.contains(other_flags) && faults_.empty()) {
      adopt(context_.advice_for_doubles[other_flags], as_written);
      if (harness_.fits(*variant_) && harness_.check(*variant_).rel_l2_error <= context_.budget) {
        return;
      }
    }
    adopt(advise(harness_, as_written, without_suspects(*groups, suspects_in(faults_)), flags_,
                 context_.budget, context_.search_seconds, progress),
          as_written);
    const auto is_float = [](const user_kernel::Call& call) {
      return call.obstacle.empty() && call.type == Type::f32;
    };
    if (std::ranges::none_of(harness_.survey().calls, is_float) && !advice_.replacements.empty()) {
      context_.advice_for_doubles[other_flags] = advice_;
    }
  }

  void adopt(const user_kernel::Advice& advice, const user_kernel::Variant& as_written) {
    advice_ = advice;
    *variant_ =
        advice.replacements.empty() ? as_written : harness_.build(advice.replacements, flags_);
  }

  [[nodiscard]] Json details() const {
    const bool is_substitute = substitute_.family != "original";
    Json json = {{"name", is_substitute ? substitute_.name() : method_},
                 {"family", is_substitute ? substitute_.family : method_}};
    if (substitute_.has_degree()) json["degree"] = std::stoi(substitute_.parameter);
    json["kernel"] = harness_.description().kernel;
    json["angle_lo"] = significant(harness_.angles().lo);
    json["angle_hi"] = significant(harness_.angles().hi);
    if (!substitute_.parameter.empty()) json["valid_to"] = domain_limit(harness_.angles());
    json["project_flags"] = harness_.description().flags;
    json["nvcc_flags"] = flags_;
    json["copy_ms"] = significant(harness_.copy_ms(), 4);
    json["baseline_rel_l2"] = context_.baseline_errors;
    json["calls"] = calls_json(harness_.survey(), advice_.replacements);
    if (is_per_call(method_)) {
      json["tried"] = advice_.tried;
      json["ran_out_of_time"] = advice_.ran_out_of_time;
      if (!faults_.empty()) json["faults"] = faults_;
    }
    return json;
  }

  void add_advice(Findings& findings) const {
    const std::string& kernel = harness_.description().kernel;
    const user_kernel::Rewrite code = rewrite(harness_.survey(), kernel, advice_.replacements);
    const user_kernel::Patch patch = make_patch(harness_.survey(), kernel, code);
    findings.file = {"function", "cuh", code.header};
    findings.patch = {"diff", "patch", patch.text};
    Json& json = findings.fields["details"];
    json["patch_folder"] = proximate(patch.folder).string();
    if (advice_.any_range_cost) json["any_range_cost"] = significant(*advice_.any_range_cost, 4);
  }

  KernelContext& context_;
  user_kernel::Harness& harness_;
  std::string method_;
  user_kernel::Substitute substitute_;
  std::vector<std::string> flags_;
  bool has_own_flags_;
  std::string header_;
  user_kernel::Advice advice_;
  Json faults_ = Json::array();  ///< The suspects of each fault that ended an earlier search.
  std::unique_ptr<user_kernel::Variant> variant_;
};

class KernelBench : public Bench {
 public:
  explicit KernelBench(const Config& config) : context_(config) {}

  [[nodiscard]] std::string input_hash() const override { return context_.harness.input_hash(); }
  [[nodiscard]] std::string compiler() const override { return user_kernel::nvcc_version(); }
  std::unique_ptr<Trial> trial(const Json& point) override {
    return std::make_unique<KernelTrial>(context_, point);
  }

 private:
  KernelContext context_;
};

void check_kernel_config(const Config& config) {
  kernel_description(config);
  kernel_budget(config);
  kernel_search_seconds(config);
  if (std::ranges::count(config.baselines, "original") == 0) {
    config.document.at("baseline")
        .refuse("the recommendation needs 'original' among the baselines");
  }
  if (std::ranges::any_of(config.baselines, is_per_call)) {
    config.document.at("baseline").refuse("the result of a search cannot be a baseline");
  }
}

void settle_substitute(Json& point) {
  const user_kernel::Substitute substitute = parse_kernel_method(plain_text(point["method"]));
  if (!substitute.has_degree() || !substitute.parameter.empty()) point.erase("degree");
  if (!substitute.has_degree()) {
    point.erase("reduction");
    point.erase("rounding");
  }
}

std::unique_ptr<Bench> open_kernel(const Config& config, const Json& /*input*/, Device device) {
  if (device == Device::cpu && has_gpu()) {
    throw InputError("your own kernel needs a GPU, and cannot run with device cpu");
  }
  return std::make_unique<KernelBench>(config);
}

std::string conclude_kernel(const Config& config, const std::vector<Json>& records,
                            const std::filesystem::path& folder) {
  const Recommendation advice =
      recommend(records, kernel_budget(config), folder / "recommended.cuh");
  const auto publish = [&](const Json* record, const char* field, const char* name) {
    if (record != nullptr) {
      write_file(folder / name, read_file(folder / plain_text(record->at(field))));
    } else {
      std::filesystem::remove(folder / name);
    }
  };
  publish(advice.whole_file, "header", "recommended.cuh");
  publish(advice.per_call, "function", kAdviceHeader);
  publish(advice.per_call, "diff", kAdvicePatch);
  return advice.text;
}

}  // namespace

Workload kernel_workload() {
  const std::vector<std::string> methods = {
      "original", "fast_math", "per_call", "per_call+fast_math", "sincosf",
      "__sinf",   "poly",      "mix",      "within:1e-4",        "within:1e-6"};
  return {.name = "kernel",
          .axes = with_compiler_flags(
              {with_usual(methods, word_axis("method", parse_kernel_method)),
               with_usual(std::vector{5, 7, 9, 11}, integer_axis("degree", 1, 23)),
               option_axis({"reduction", choices<Period>()}),
               option_axis({"rounding", choices<Rounding>()})}),
          .options = {"kernel", "max_rel_l2", "max_error", "search_seconds"},
          .baselines = {"original", "fast_math"},
          .check = check_kernel_config,
          .settle = settle_substitute,
          .open = open_kernel,
          .conclude = conclude_kernel};
}

}  // namespace polytrig::experiments
