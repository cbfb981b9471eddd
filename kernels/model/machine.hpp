// A throughput and energy model of a GPU's multiprocessors. Everything it gives is modelled.
//
// A loop takes as long as its busiest resource: the schedulers, or one of the pipes. Its energy is
// that of its instructions and register reads, and the base power for that time.
#pragma once

#include <map>
#include <string>

#include "kernels/model/work.hpp"

namespace polytrig::kernels {

/// The cost of one warp instruction on one pipe.
struct PipeCosts {
  double issue_clocks = 1;  ///< How long it occupies its warp scheduler.
  double busy_clocks = 0;   ///< How long it occupies the multiprocessor's pipes of this kind.
  double energy = 0;        ///< For each of its 32 lanes.
};

struct Machine {
  std::string name;
  std::string origin;       ///< Where the figures come from.
  std::string energy_unit;  ///< "pJ", or a relative unit. Base power is in W only with "pJ".
  int multiprocessors = 0;
  int schedulers = 0;  ///< In each multiprocessor.
  double clock_mhz = 0;
  double tensor_clock_mhz = 0;   ///< The lower clock while tensor cores are in use.
  double base_power_w = 0;       ///< The board's, with every warp asleep.
  double third_read_clocks = 0;  ///< Extra issue time for reading three registers.
  double register_read_energy = 0;
  double multiply_extra_energy = 0;  ///< What a float multiply costs beyond its pipe's energy.
  /// A pipe that is not listed costs only its issue slot.
  std::map<runtime::Pipe, PipeCosts> pipes;

  [[nodiscard]] PipeCosts costs(runtime::Pipe pipe) const;
};

/// The cost of doing the work once, when every multiprocessor is full of such warps.
struct Prediction {
  double clocks = 0;   ///< The clocks that a multiprocessor spends on one warp.
  std::string limit;   ///< The bottleneck: "issue", or the name of a pipe.
  double time_ps = 0;  ///< The GPU's time, divided among all lanes that run at once.
  double energy = 0;   ///< For one lane.
};

Prediction predict(const Machine& machine, const Work& work);

/// The special-function unit that would give a speed-up and a ratio of power on this work.
struct RequiredSfu {
  double busy_clocks = 0;
  double energy = 0;             ///< Negative if even a unit that uses none would not do.
  double max_speed_up = 0;       ///< With an infinitely fast unit. The request must not exceed it.
  double least_power_ratio = 0;  ///< At the requested speed, with a unit that uses no energy.
};

RequiredSfu required_sfu(const Machine& machine, const Work& work, double speed_up,
                         double power_ratio);

}  // namespace polytrig::kernels
