// A throughput and energy model of a GPU's multiprocessors. Everything it gives is modelled.
//
// A loop takes as long as its busiest resource: the schedulers, or one of the pipes. Its energy is
// that of its instructions and register reads, and the base power for that time.
#pragma once

#include <map>
#include <string>

#include "kernels/model/work.hpp"

namespace polytrig::kernels {

/// For one warp instruction; the energy is for each of its 32 lanes.
struct PipeCosts {
  double issue_clocks = 1;  ///< For which it holds its scheduler.
  double busy_clocks = 0;   ///< For which it holds the multiprocessor's pipes of this kind.
  double energy = 0;
};

struct Machine {
  std::string name;
  std::string origin;       ///< Where the figures come from.
  std::string energy_unit;  ///< "pJ", or a relative unit. Base power is in W only with "pJ".
  int multiprocessors = 0;
  int schedulers = 0;  ///< In each multiprocessor.
  double clock_mhz = 0;
  double tensor_clock_mhz = 0;  ///< What the clock falls to while tensor cores work.
  double base_power_w = 0;
  double third_read_clocks = 0;
  double register_read_energy = 0;
  double multiply_extra_energy = 0;
  std::map<runtime::Pipe, PipeCosts>
      pipes;  ///< A pipe that is not listed costs only its issue slot.

  [[nodiscard]] PipeCosts costs(runtime::Pipe pipe) const;
};

/// With every multiprocessor busy, for each lane that does the work once.
struct Prediction {
  double clocks = 0;  ///< Of one multiprocessor, for one warp.
  std::string limit;  ///< "issue", or the name of a pipe.
  double time_ps = 0;
  double energy = 0;
};

Prediction predict(const Machine& machine, const Work& work);

/// The special-function unit that would give a speed-up and a ratio of power on this work.
struct RequiredSfu {
  double busy_clocks = 0;
  double energy = 0;             ///< Below 0 if even a unit that uses none would not do.
  double max_speed_up = 0;       ///< With an infinitely fast unit. The request must not exceed it.
  double least_power_ratio = 0;  ///< At the requested speed, with a unit that uses no energy.
};

RequiredSfu required_sfu(const Machine& machine, const Work& work, double speed_up,
                         double power_ratio);

}  // namespace polytrig::kernels
