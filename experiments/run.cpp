#include "experiments/run.hpp"

#include <fmt/format.h>

#include <mutex>
#include <span>

#include "experiments/batch.hpp"
#include "experiments/jobs.hpp"
#include "experiments/provenance.hpp"
#include "experiments/results.hpp"
#include "experiments/sweep.hpp"
#include "support/parallel.hpp"

namespace polytrig::experiments {
namespace {

/// How many points are timed together. A larger batch would time the baselines less often, but
/// would lose more work if the process is killed.
constexpr std::size_t kBatchPoints = 8;

template <class Item, class Action>
void for_each_part(std::span<Item> items, std::size_t size, const Action& action) {
  for (std::size_t first = 0; first < items.size(); first += size) {
    action(items.subspan(first, std::min(size, items.size() - first)));
  }
}

/// Ignores the order of the axes, which nlohmann::json sorts.
bool is_same_point(const Json& a, const Json& b) { return nlohmann::json(a) == nlohmann::json(b); }

bool gpu_is_lost() {
  try {
    runtime::synchronize();
    return false;
  } catch (const std::exception&) {
    return true;
  }
}

Device device_of(const Config& config) {
  if (!is_simulated(config)) {
    return config.workload->uses_gpu ? choose_device(config.device) : Device::cpu;
  }
  if (!config.workload->can_simulate) {
    throw InputError(fmt::format("device '{}' runs only the workload mriq, not {}",
                                 kSimulatedDevice, config.workload->name));
  }
  return Device::cpu;
}

class Run {
 public:
  Run(const Config& config, const RunRequest& request, const Progress& progress)
      : config_(config),
        request_(request),
        progress_(progress),
        device_(device_of(config)),
        conditions_(conditions_hash(config, device_)),
        groups_(group_by_input(config)),
        folder_(request.folder),
        records_(config.points.size()) {}

  RunReport complete() {
    // Every input is read before any is measured. A bad one is thus reported at once, and
    // results.jsonl never holds an outdated line beside its replacement. Going backwards leaves the
    // first input loaded.
    RunReport report;
    for (std::size_t g = groups_.size(); g-- > 0;) report.reused += reuse_records(g);
    report.superseded = folder_.keep_only(finished_records());

    for (std::size_t g = 0; g < groups_.size(); ++g) measure_group(g);
    report.records = finished_records();
    folder_.keep_only(report.records);
    folder_.write_table(report.records);
    progress_("Measuring", 1);
    if (config_.workload->conclude != nullptr) {
      report.conclusion = config_.workload->conclude(config_, report.records, request_.folder);
    }
    return report;
  }

 private:
  /// Only one input is in memory at a time.
  void load(std::size_t group) {
    if (loaded_ && loaded_index_ == group) return;
    loaded_.reset();
    loaded_ = load_group(config_, groups_[group], device_, conditions_);
    loaded_index_ = group;
  }

  Json& record_of(const Job& job) {
    return records_[groups_[loaded_index_].points[&job - loaded_->jobs.data()]];
  }

  [[nodiscard]] std::vector<Json> finished_records() const {
    std::vector<Json> finished = records_;
    std::erase_if(finished, [](const Json& record) { return record.is_null(); });
    return finished;
  }

  int reuse_records(std::size_t group) {
    load(group);
    int reused = 0;
    for (const Job& job : loaded_->jobs) {
      if (request_.fresh) folder_.retire(job.key());
      const std::optional<Json> earlier = folder_.find(job.key());
      if (!earlier || !(succeeded(*earlier) || request_.keep_failures)) continue;
      record_of(job) = *earlier;
      reused += succeeded(*earlier) ? 1 : 0;
      ++finished_;
    }
    return reused;
  }

  void finish(Job& job) {
    Json provenance = job.record["provenance"];
    provenance["date"] = timestamp();
    job.record.erase("provenance");
    job.record["provenance"] = provenance;
    folder_.append(job.record);
    record_of(job) = job.record;
    job.trial.reset();
    ++finished_;
  }

  void report_progress(std::string_view activity) const {
    progress_(activity, static_cast<double>(finished_) / static_cast<double>(records_.size()));
  }

  void measure_group(std::size_t group) {
    const auto is_finished = [&](std::size_t point) { return !records_[point].is_null(); };
    if (std::ranges::all_of(groups_[group].points, is_finished)) return;
    load(group);
    std::vector<Job*> pending;
    for (Job& job : loaded_->jobs) {
      if (!record_of(job).is_null()) continue;
      job.trial ? pending.push_back(&job) : finish(job);
    }
    baselines_.clear();
    if (is_simulated(config_)) return simulate(pending);

    // Points are compiled in waves just large enough to fill the cores, since each compiled point
    // holds memory for its output.
    const std::size_t wave_points = (2 * thread_count() / kBatchPoints + 1) * kBatchPoints;
    for_each_part(std::span(pending), wave_points, [&](std::span<Job*> wave) {
      compile(wave);
      for_each_part(wave, kBatchPoints, [&](std::span<Job*> batch) { measure_batch(batch); });
    });
  }

  /// A simulation takes minutes, and others beside it cannot change its result. So they run on all
  /// cores, and each point is recorded as soon as it is done.
  void simulate(const std::vector<Job*>& jobs) {
    if (jobs.empty()) return;
    try {
      compile({});
    } catch (const CheckFailed& failure) {
      throw CheckFailed(fmt::format("a baseline failed: {}", failure.what()));
    }
    std::mutex recording;
    parallel_for(jobs.size(), [&](std::size_t i) {
      Job* job = jobs[i];
      job->attempt([&] { job->trial->compile(); });
      const std::scoped_lock lock(recording);
      measure_batch({&job, 1});
    });
  }

  /// The baselines are compiled along with the group's first wave.
  void compile(std::span<Job*> wave) {
    report_progress(is_simulated(config_) ? "Simulating" : "Compiling");
    const std::size_t baselines = loaded_->baselines.size() - baselines_.size();
    parallel_for(baselines + wave.size(), [&](std::size_t i) {
      if (i < baselines) return loaded_->baselines[i].second->compile();
      Job& job = *wave[i - baselines];
      job.attempt([&] { job.trial->compile(); });
    });
    for (std::size_t i = 0; i < baselines; ++i) {
      const auto& [name, trial] = loaded_->baselines[i];
      baselines_.emplace_back(name, Entrant{trial->examine(), trial->contender()});
    }
  }

  void search(Job& job) {
    std::string lost_by;
    job.attempt([&] {
      try {
        job.trial->search(folder_.notes(job.key()), progress_);
      } catch (const SearchLost& lost) {
        if (!gpu_is_lost()) throw;
        folder_.keep_notes(job.key(), lost.notes);
        lost_by = lost.what();
      }
    });
    if (lost_by.empty()) return;
    throw GpuLost(
        fmt::format("{} must search again: {}", describe(job.record["parameters"]), lost_by));
  }

  Entrant examine(Job& job) {
    Findings findings = job.trial->examine();
    for (const std::optional<SideFile>& file : {findings.file, findings.log, findings.patch}) {
      if (!file) continue;
      const std::string name = fmt::format("{}s/{}.{}", file->field, job.key(), file->extension);
      folder_.write(name, file->bytes);
      findings.fields[file->field] = name;
    }
    Entrant entrant{std::move(findings), job.trial->contender()};
    for (const auto& [name, baseline] : baselines_) {
      const Json point = baseline_point(*config_.workload, groups_[loaded_index_].input, name);
      if (is_same_point(job.record["parameters"], point)) entrant.same_as_baseline = name;
    }
    return entrant;
  }

  void measure_batch(std::span<Job*> batch) {
    report_progress(is_simulated(config_) ? "Simulating" : "Measuring");
    std::vector<Job*> jobs;
    std::vector<Entrant> entrants;
    for (Job* job : batch) {
      if (job->trial) search(*job);
      if (job->trial) job->attempt([&] { entrants.push_back(examine(*job)); });
      if (job->trial) {
        jobs.push_back(job);
        continue;
      }
      finish(*job);
      if (device_ == Device::cuda && gpu_is_lost()) {
        throw GpuLost(fmt::format("{} failed: {}", describe(job->record["parameters"]),
                                  plain_text(job->record["reason"])));
      }
    }
    if (jobs.empty()) return;

    const auto clocks = time_batch(entrants, baselines_, config_, device_);
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      Json& record = jobs[i]->record;
      record.update(entrants[i].findings.fields);
      if (clocks) {
        record["provenance"]["sm_mhz"] = clocks->sm_mhz;
        record["provenance"]["memory_mhz"] = clocks->memory_mhz;
      }
      finish(*jobs[i]);
    }
  }

  const Config& config_;
  const RunRequest& request_;
  const Progress& progress_;
  Device device_;
  std::string conditions_;
  std::vector<Group> groups_;
  ResultsFolder folder_;

  std::vector<Json> records_;  ///< One for each of the config's points; null until it is finished.
  std::size_t finished_ = 0;
  std::unique_ptr<LoadedGroup> loaded_;
  std::size_t loaded_index_ = 0;
  std::vector<std::pair<std::string, Entrant>> baselines_;  ///< Of the loaded group.
};

}  // namespace

RunReport run_experiment(const Config& config, const RunRequest& request,
                         const Progress& progress) {
  return Run(config, request, progress).complete();
}

}  // namespace polytrig::experiments
