#include "experiments/jobs.hpp"

#include <map>

#include "experiments/provenance.hpp"
#include "experiments/results.hpp"
#include "experiments/sweep.hpp"
#include "support/parallel.hpp"

namespace polytrig::experiments {
namespace {

Json record_opening(const Config& config, const Json& point, const Json& provenance) {
  Json record;
  record["format"] = kResultsFormat;
  record["experiment"] = config.name;
  record["workload"] = config.workload->name;
  record["key"] = "";
  record["status"] = "ok";
  record["parameters"] = point;
  record["provenance"] = provenance;
  return record;
}

/// Null if the method does not apply to this input or device.
std::unique_ptr<Trial> baseline_trial(Bench& bench, const Json& point) {
  try {
    return bench.trial(point);
  } catch (const Skip&) {
    return nullptr;
  }
}

}  // namespace

void Job::attempt(const std::function<void()>& step) {
  try {
    step();
  } catch (const std::exception& error) {
    record["status"] = dynamic_cast<const Skip*>(&error) != nullptr ? "skipped" : "failed";
    record["reason"] = error.what();
    trial.reset();
  }
}

std::vector<Group> group_by_input(const Config& config) {
  std::vector<Group> groups;
  std::map<std::string, std::size_t> positions;
  for (std::size_t i = 0; i < config.points.size(); ++i) {
    const Json input = input_of(*config.workload, config.points[i]);
    const auto [found, is_new] = positions.emplace(json_line(input), groups.size());
    if (is_new) groups.emplace_back().input = input;
    groups[found->second].points.push_back(i);
  }
  return groups;
}

std::unique_ptr<LoadedGroup> load_group(const Config& config, const Group& group, Device device,
                                        const std::string& conditions) {
  auto loaded = std::make_unique<LoadedGroup>();
  Json provenance = run_provenance(config, device);
  std::string why_skipped;
  std::string baseline_sources;
  try {
    loaded->bench = config.workload->open(config, group.input, device);
    provenance["compiler"] = loaded->bench->compiler();
    if (const std::string hash = loaded->bench->input_hash(); !hash.empty()) {
      provenance["input_hash"] = short_hash({hash});
    }
    for (const std::string& name : config.baselines) {
      auto trial =
          baseline_trial(*loaded->bench, baseline_point(*config.workload, group.input, name));
      if (!trial) continue;
      baseline_sources += trial->source_hash();
      loaded->baselines.emplace_back(name, std::move(trial));
    }
  } catch (const Skip& skip) {
    why_skipped = skip.what();
  }

  loaded->jobs.resize(group.points.size());
  parallel_for(group.points.size(), [&](std::size_t i) {
    const Json& point = config.points[group.points[i]];
    Job& job = loaded->jobs[i];
    job.record = record_opening(config, point, provenance);
    job.attempt([&] {
      if (!loaded->bench) throw Skip(why_skipped);
      job.trial = loaded->bench->trial(point);
      const std::string source = job.trial->source_hash();
      job.record["provenance"]["source_hash"] =
          source.empty() ? program_hash() : short_hash({source});
    });
    job.record["key"] = short_hash({conditions, baseline_sources, json_line(job.record)});
  });
  return loaded;
}

}  // namespace polytrig::experiments
