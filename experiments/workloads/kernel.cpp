// The user's own kernel as a workload: a point is a substitute for its sinf, cosf and sincosf.
#include <algorithm>

#include "apps/user_kernel/harness.hpp"
#include "experiments/option_axes.hpp"
#include "experiments/workloads/kernel_config.hpp"
#include "experiments/workloads/list.hpp"
#include "experiments/workloads/recommend.hpp"
#include "kernels/search/spelling.hpp"
#include "support/files.hpp"

namespace polytrig::experiments {
namespace {

namespace user_kernel = apps::user_kernel;

constexpr int kUsualSubstituteDegree = 7;

user_kernel::Substitute substitute_of(const Json& point) {
  user_kernel::Substitute substitute = user_kernel::parse_substitute(plain_text(point["method"]));
  if (substitute.has_degree() && substitute.parameter.empty()) {
    substitute.parameter = std::to_string(point.value("degree", kUsualSubstituteDegree));
  }
  if (const auto word = field_of<std::string>(point, "reduction")) {
    substitute.reduction = kernels::parse_choice<Period>(*word, "reduction");
  }
  substitute.rounding = kernels::parse_choice<Rounding>(point.value("rounding", "rn"), "rounding");
  return substitute;
}

class KernelTrial : public Trial {
 public:
  KernelTrial(user_kernel::Harness& harness, const Json& point)
      : harness_(harness), substitute_(substitute_of(point)), options_(compiler_options(point)) {}

  /// The header is left out: the point, the input and this program determine it.
  [[nodiscard]] std::string source_hash() const override { return harness_.source_hash(); }

  void compile() override {
    header_ = substitute_header(substitute_, harness_.angles(), Device::cuda);
    variant_ = std::make_unique<user_kernel::Variant>(harness_.build(header_, options_));
  }

  Findings examine() override {
    const user_kernel::Deviation deviation = harness_.check(*variant_);
    const Json errors = {{"rel_l2", significant(deviation.rel_l2_error, 4)},
                         {"max_abs", significant(deviation.max_abs_error, 4)},
                         {"check", "full"},
                         {"how", "measured"}};
    Findings findings{.fields = {{"details", details()},
                                 {"errors", errors},
                                 {"registers", variant_->kernel.registers()}}};
    if (!header_.empty()) findings.file = {"header", "cuh", header_};
    return findings;
  }

  std::optional<runtime::Contender> contender() override { return harness_.contender(*variant_); }

 private:
  [[nodiscard]] Json details() const {
    Json json = {{"name", substitute_.name()}, {"family", substitute_.family}};
    if (substitute_.has_degree()) json["degree"] = std::stoi(substitute_.parameter);
    json["kernel"] = harness_.description().kernel;
    json["angle_lo"] = significant(harness_.angles().lo);
    json["angle_hi"] = significant(harness_.angles().hi);
    if (!substitute_.parameter.empty()) json["valid_to"] = domain_limit(harness_.angles());
    return json;
  }

  user_kernel::Harness& harness_;
  user_kernel::Substitute substitute_;
  std::vector<std::string> options_;
  std::string header_;
  std::unique_ptr<user_kernel::Variant> variant_;
};

class KernelBench : public Bench {
 public:
  explicit KernelBench(const Config& config) : harness_(kernel_description(config)) {}

  [[nodiscard]] std::string input_hash() const override { return harness_.input_hash(); }
  [[nodiscard]] std::string compiler() const override { return user_kernel::nvcc_version(); }
  std::unique_ptr<Trial> trial(const Json& point) override {
    return std::make_unique<KernelTrial>(harness_, point);
  }

 private:
  user_kernel::Harness harness_;
};

void check_kernel_config(const Config& config) {
  kernel_description(config);
  kernel_budget(config);
  if (std::ranges::count(config.baselines, "original") == 0) {
    config.document.at("baseline")
        .refuse("the recommendation needs 'original' among the baselines");
  }
}

void settle_substitute(Json& point) {
  const user_kernel::Substitute substitute =
      user_kernel::parse_substitute(plain_text(point["method"]));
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
  const std::filesystem::path header = folder / "recommended.cuh";
  const auto [record, text] = recommend(records, kernel_budget(config), header);
  if (record != nullptr && record->contains("header")) {
    write_file(header, read_file(folder / plain_text(record->at("header"))));
  } else {
    std::filesystem::remove(header);
  }
  return text;
}

}  // namespace

Workload kernel_workload() {
  return {.name = "kernel",
          .axes = with_compiler_flags(
              {with_usual(std::vector<std::string>{"original", "sincosf", "__sinf", "poly", "mix",
                                                   "within:1e-4", "within:1e-6"},
                          word_axis("method", user_kernel::parse_substitute)),
               with_usual(std::vector{5, 7, 9, 11}, integer_axis("degree", 1, 23)),
               option_axis({"reduction", choices<Period>()}),
               option_axis({"rounding", choices<Rounding>()})}),
          .options = {"kernel", "max_rel_l2", "max_error"},
          .baselines = {"original"},
          .check = check_kernel_config,
          .settle = settle_substitute,
          .open = open_kernel,
          .conclude = conclude_kernel};
}

}  // namespace polytrig::experiments
