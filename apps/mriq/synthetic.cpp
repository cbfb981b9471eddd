#include "apps/mriq/synthetic.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "support/random.hpp"
#include "support/settings.hpp"

namespace polytrig::apps::mriq {
namespace {

using Point = std::array<double, 3>;

constexpr double kTurn = 2 * std::numbers::pi;

/// In the order of Trajectory.
const std::vector<std::string> kTrajectoryNames = {"scattered", "radial", "spiral"};

Point random_point(Random& random, double half_side) {
  return {random.uniform(-half_side, half_side), random.uniform(-half_side, half_side),
          random.uniform(-half_side, half_side)};
}

/// Spokes whose directions cover a hemisphere evenly, as a Fibonacci lattice.
Point radial_sample(long long i, long long count, double first_angle) {
  const auto length = static_cast<long long>(std::ceil(std::sqrt(count)));
  const long long spokes = (count + length - 1) / length;
  const long long spoke = i / length;
  const double radius = (2.0 * static_cast<double>(i % length) + 1) / length - 1;
  const double height = (static_cast<double>(spoke) + 0.5) / spokes;
  const double angle = first_angle + kTurn * static_cast<double>(spoke) / std::numbers::phi;
  const double across = radius * std::sqrt(1 - height * height);
  return {across * std::cos(angle), across * std::sin(angle), radius * height};
}

/// Archimedean spirals in evenly spaced planes, each turned by the golden angle from the last.
Point spiral_sample(long long i, long long count, double first_angle) {
  const auto planes = static_cast<long long>(std::ceil(std::cbrt(count) / 2));
  const long long length = (count + planes - 1) / planes;
  const long long plane = i / length;
  const double radius = std::sqrt((static_cast<double>(i % length) + 0.5) / length);
  const double revolutions = std::sqrt(length / std::numbers::pi);
  const double angle =
      first_angle + kTurn * (revolutions * radius + static_cast<double>(plane) / std::numbers::phi);
  return {radius * std::cos(angle), radius * std::sin(angle),
          (2.0 * static_cast<double>(plane) + 1) / planes - 1};
}

void add_samples(const Recipe& recipe, Random& random, Input& input) {
  // Samples are made within a cube of half side 1, and voxels within one of half side 1/2.
  const double k_scale = recipe.phase_turns / 1.5 / recipe.field_of_view;
  const double first_angle = random.uniform(0, kTurn);
  for (long long i = 0; i < recipe.samples; ++i) {
    Point k = random_point(random, 1);
    double depth = random.uniform();
    if (recipe.trajectory != Trajectory::scattered) {
      const auto sample = recipe.trajectory == Trajectory::radial ? radial_sample : spiral_sample;
      k = sample(i, recipe.samples, first_angle);
      // An object's spectrum falls off from the centre.
      depth = std::min(std::hypot(k[0], k[1], k[2]), 1.0);
    }
    const double magnitude = std::pow(10, -recipe.weight_decades * depth / 2);
    const double angle = random.uniform(0, kTurn);
    input.kx.push_back(static_cast<float>(k[0] * k_scale));
    input.ky.push_back(static_cast<float>(k[1] * k_scale));
    input.kz.push_back(static_cast<float>(k[2] * k_scale));
    input.phi_re.push_back(static_cast<float>(magnitude * std::cos(angle)));
    input.phi_im.push_back(static_cast<float>(magnitude * std::sin(angle)));
  }
}

/// Point `i` of the smallest cubic grid that has `count` points; x runs fastest.
Point grid_point(long long i, long long count) {
  const auto side = static_cast<long long>(std::ceil(std::cbrt(count) - 1e-9));
  const auto coordinate = [&](long long index) {
    const long long from_middle = index % side - side / 2;
    return static_cast<double>(from_middle) / side;
  };
  return {coordinate(i), coordinate(i / side), coordinate(i / side / side)};
}

void add_voxels(const Recipe& recipe, Random& random, Input& input) {
  for (long long i = 0; i < recipe.voxels; ++i) {
    Point p{};
    if (recipe.trajectory != Trajectory::scattered) {
      p = grid_point(i, recipe.voxels);
    } else if (i > 0) {
      p = random_point(random, 0.5);
    }
    for (double& coordinate : p) {
      // Squeezed into one corner, every voxel is at least an eighth of the side from every axis.
      if (!recipe.origin) coordinate = 0.3125 + 0.375 * coordinate;
      coordinate *= recipe.field_of_view;
    }
    input.x.push_back(static_cast<float>(p[0]));
    input.y.push_back(static_cast<float>(p[1]));
    input.z.push_back(static_cast<float>(p[2]));
  }
}

}  // namespace

std::optional<Recipe> parse_recipe(std::string_view text) {
  const auto name =
      std::find(kTrajectoryNames.begin(), kTrajectoryNames.end(), Settings::head_of(text));
  if (name == kTrajectoryNames.end()) return std::nullopt;

  const Settings settings(text, {"samples", "voxels", "seed", "turns", "decades", "fov", "origin"});
  const Recipe standard;
  return Recipe{
      .trajectory = static_cast<Trajectory>(name - kTrajectoryNames.begin()),
      .samples = settings.integer("samples", 1, kMaxSamples).value_or(standard.samples),
      .voxels = settings.integer("voxels", 1, kMaxVoxels).value_or(standard.voxels),
      .seed = static_cast<std::uint64_t>(settings.integer("seed", 0, 1LL << 52).value_or(1)),
      .phase_turns = settings.number("turns", 0, 1e15).value_or(standard.phase_turns),
      .weight_decades = settings.number("decades", 0, 36).value_or(standard.weight_decades),
      .field_of_view = settings.number("fov", 1e-20, 1e20).value_or(standard.field_of_view),
      .origin = settings.choice("origin", {"no", "yes"}).value_or(1) == 1};
}

Input synthesize(const Recipe& recipe) {
  check_counts(recipe.samples, recipe.voxels);
  Input input;
  // Samples and voxels have a random stream each, so that changing one count leaves the other set.
  Random for_samples(2 * recipe.seed);
  Random for_voxels(2 * recipe.seed + 1);
  add_samples(recipe, for_samples, input);
  add_voxels(recipe, for_voxels, input);
  validate(input);
  return input;
}

}  // namespace polytrig::apps::mriq
