#include "kernels/verify/pieces.hpp"

#include <fmt/format.h>

#include <array>
#include <atomic>
#include <bit>
#include <numbers>
#include <optional>
#include <tuple>

#include "kernels/families/ratio.hpp"
#include "kernels/verify/exact.hpp"
#include "polytrig/error.hpp"
#include "remez/proof/bounds.hpp"
#include "support/parallel.hpp"

namespace polytrig::kernels {
namespace {

using sweep::Piece;

constexpr unsigned kFloatsInBinade = 1U << 23;
constexpr unsigned kSignBit = 1U << 31;

/// An interpolant must be this close to the expression, relative to it, between its nodes.
constexpr double kInterpolationTolerance = 0x1p-46;

/// Its remainder must be proved to be this small at every float, halving the piece so many times.
constexpr double kRemainderTolerance = 0x1p-42;
constexpr int kProofHalvings = 5;

/// Where there is no proof, as at a kink, pieces of up to this many floats are checked at each.
constexpr unsigned kMaxUnprovedPiece = 32;

/// No piece spans more of the domain than this.
constexpr double kWidestPiece = 0x1p-10;
constexpr int kMaxPieces = 1 << 17;
constexpr unsigned kMaxUnprovedFloats = 1U << 20;

/// The work of all threads together.
struct ReferenceEffort {
  std::atomic<int> pieces = 0;
  std::atomic<unsigned> unproved_floats = 0;
};

/// The domain's floats, by sign and binade. Binades are also cut where the true value ceases to be
/// finite, and the pieces beyond get their fixed values.
std::vector<Piece> binades_of(const FunctionSpec& spec) {
  const bool every_input = takes_every_input(spec);
  const auto bits_of = [](double x) {
    return std::bit_cast<unsigned>(std::abs(static_cast<float>(x)));
  };
  const FunctionSpec finite = finite_part(spec);
  const auto is_finite_at = [&](unsigned bits) {
    return std::bit_cast<float>(bits) >= finite.lo && std::bit_cast<float>(bits) <= finite.hi;
  };
  const std::array cuts = {bits_of(finite.lo), bits_of(finite.lo) + 1, bits_of(finite.hi),
                           bits_of(finite.hi) + 1, bits_of(INFINITY) + 1};
  std::vector<Piece> binades;
  for (const unsigned sign : {0U, kSignBit}) {
    const double near = sign == 0 ? spec.lo : -spec.hi;
    const double far = sign == 0 ? spec.hi : -spec.lo;
    if (far < 0) continue;
    const unsigned end = every_input ? kSignBit : bits_of(far) + 1;
    for (unsigned first = bits_of(std::max(near, 0.0)); first < end;) {
      unsigned next = std::min(end, (first / kFloatsInBinade + 1) * kFloatsInBinade);
      const bool is_finite = is_finite_at(sign | first);
      for (const unsigned cut : cuts) {
        const bool differs = is_finite_at(sign | cut) != is_finite || !is_finite;
        if (cut > first && cut < next && differs) next = cut;
      }
      Piece& piece = binades.emplace_back(Piece{.first_bits = sign | first, .count = next - first});
      if (!is_finite) {
        piece.kind = sweep::kFixed;
        piece.high = fixed_value(spec, std::bit_cast<float>(piece.first_bits));
      }
      first = next;
    }
  }
  return binades;
}

void set_angle_reference(Piece& piece, Unit unit) {
  if (piece.kind == sweep::kFixed) return;
  const int biased_exponent = static_cast<int>(piece.first_bits >> 23 & 0xff);
  const TurnFactor factor = turn_factor(unit, biased_exponent - 150);
  piece.high = factor.high;
  piece.low = factor.low;
  piece.half_turn = 2 * factor.quarter;
  piece.radians_in_unit = std::numbers::pi / piece.half_turn;
  const double top_radians =
      std::ldexp(turn_length(Unit::radians) / turn_length(unit), biased_exponent - 126);
  piece.kind = top_radians <= 0x1p-12 ? sweep::kSmallAngle : sweep::kAngle;
}

/// Offsets into `count` floats that crowd toward the ends, as Chebyshev's points do. Those of even
/// rank are the nodes, and the others test the interpolant between them.
std::array<unsigned, 2 * sweep::kNodes - 1> probe_offsets(unsigned count) {
  std::array<unsigned, 2 * sweep::kNodes - 1> offsets{};
  for (std::size_t k = 0; k < offsets.size(); ++k) {
    const double t = static_cast<double>(k) / (offsets.size() - 1);
    offsets[k] = static_cast<unsigned>(std::lround(t * t * (3 - 2 * t) * (count - 1)));
  }
  return offsets;
}

double input_at(const Piece& piece, unsigned offset) {
  return std::bit_cast<float>(piece.first_bits + offset);
}

bool is_accurate_at(const Piece& piece, unsigned offset, double value, double scale) {
  const double interpolated =
      sweep::reference<sweep::kInterpolant>(piece, piece.first_bits + offset, false);
  return std::abs(interpolated - value) <= kInterpolationTolerance * scale;
}

/// Sets the piece's interpolant. If that is accurate at the probes, returns the size of the values
/// that its error is relative to.
std::optional<double> interpolate(Piece& piece, const ExactFunction& exact) {
  const auto offsets = probe_offsets(piece.count);
  std::array<double, offsets.size()> values{};
  int nodes = 0;
  for (std::size_t k = 0; k < offsets.size(); ++k) {
    values[k] = exact(input_at(piece, offsets[k]))[0].nearest;
    if (k % 2 != 0 || (nodes > 0 && piece.nodes[nodes - 1] == offsets[k])) continue;
    double difference = values[k];
    for (int j = 0; j < nodes; ++j) {
      difference = (difference - piece.differences[j]) / (offsets[k] - piece.nodes[j]);
    }
    piece.nodes[nodes] = offsets[k];
    piece.differences[nodes++] = difference;
  }

  // Below the smallest normal float an ULP stops shrinking. Above it, a zero needs its own piece.
  const auto [least, most] = std::ranges::minmax(values);
  const double scale = std::max({least, -most, 0x1p-126});
  for (std::size_t k = 0; k < offsets.size(); ++k) {
    if (!is_accurate_at(piece, offsets[k], values[k], scale)) return std::nullopt;
  }
  return std::max(most, -least) <= 16 * scale ? std::optional(scale) : std::nullopt;
}

/// A bound on the product of a float's distances from the nodes, counted in floats. On each short
/// stretch, every factor is largest at one of the ends.
double largest_node_product(const Piece& piece) {
  constexpr int kStretches = 64;
  const double length = (piece.count - 1.0) / kStretches;
  double largest = 0;
  for (int i = 0; i < kStretches; ++i) {
    double product = 1;
    for (const double node : piece.nodes)
      product *= std::abs((i + 0.5) * length - node) + length / 2;
    largest = std::max(largest, product);
  }
  return largest;
}

/// Cauchy's remainder of interpolation at n nodes is f^(n) / n! somewhere in the piece, times the
/// product of the distances from them.
bool has_proved_remainder(const Piece& piece, double scale, remez::Bounds& bounds) {
  const double first = input_at(piece, 0), last = input_at(piece, piece.count - 1);
  const double log2_distances = std::log2(largest_node_product(piece)) +
                                sweep::kNodes * std::log2(std::abs(input_at(piece, 1) - first));
  const double log2_limit = std::log2(kRemainderTolerance * scale) - log2_distances;
  return bounds.has_derivative_within(std::min(first, last), std::max(first, last), sweep::kNodes,
                                      log2_limit, kProofHalvings);
}

/// Sets the piece's interpolant, and says whether it can be trusted at every one of its floats.
bool make_trusted(Piece& piece, const ExactFunction& exact, remez::Bounds& bounds,
                  ReferenceEffort& effort) {
  const std::optional<double> scale = interpolate(piece, exact);
  if (!scale) return false;
  if (piece.count > kMaxUnprovedPiece) return has_proved_remainder(piece, *scale, bounds);
  effort.unproved_floats += piece.count;
  for (unsigned offset = 0; offset < piece.count; ++offset) {
    const double value = exact(input_at(piece, offset))[0].nearest;
    if (!is_accurate_at(piece, offset, value, *scale)) return false;
  }
  return true;
}

/// Halves `binade` until every part is accurate; a single float always is.
std::vector<Piece> interpolants_for(const Piece& binade, const FunctionSpec& spec,
                                    const ExactFunction& exact, ReferenceEffort& effort) {
  if (binade.kind == sweep::kFixed) return {binade};
  remez::Bounds bounds(formulas_of(spec).front());
  const double step = spacing(std::bit_cast<float>(binade.first_bits), Type::f32);
  std::vector<Piece> pieces;
  std::vector<std::array<unsigned, 2>> pending = {{binade.first_bits, binade.count}};
  while (!pending.empty()) {
    const auto [first_bits, count] = pending.back();
    pending.pop_back();
    Piece piece{first_bits, count, sweep::kInterpolant};
    const bool narrow = (count - 1) * step <= kWidestPiece * (spec.hi - spec.lo);
    if (!narrow || !make_trusted(piece, exact, bounds, effort)) {
      pending.insert(pending.end(),
                     {{first_bits + count / 2, count - count / 2}, {first_bits, count / 2}});
    } else if (++effort.pieces <= kMaxPieces && effort.unproved_floats <= kMaxUnprovedFloats) {
      pieces.push_back(piece);
    } else {
      throw InputError(
          fmt::format("{} varies too quickly on this range, or cancels too much, to be verified: "
                      "the limits are {} pieces with a proved reference, and {} floats outside "
                      "them; narrow the range or simplify the expression",
                      spec.function, kMaxPieces, kMaxUnprovedFloats));
    }
  }
  return pieces;
}

std::vector<Piece> make_pieces(const FunctionSpec& spec) {
  if (is_of_ratio(spec)) {
    std::vector<Piece> pieces = make_pieces({"atan", spec.unit, spec.type, spec.lo, spec.hi});
    for (Piece& piece : pieces) {
      piece.half_turn = turn_length(spec.unit) / 2;
      piece.radians_in_unit = std::numbers::pi / piece.half_turn;
    }
    return pieces;
  }
  std::vector<Piece> binades = binades_of(spec);
  if (is_periodic(spec)) {
    for (Piece& binade : binades) set_angle_reference(binade, spec.unit);
    return binades;
  }
  const ExactFunction exact(spec);
  ReferenceEffort effort;
  std::vector<std::vector<Piece>> parts(binades.size());
  parallel_for(binades.size(), [&](std::size_t i) {
    parts[i] = interpolants_for(binades[i], spec, exact, effort);
  });
  std::vector<Piece> pieces;
  for (const std::vector<Piece>& part : parts)
    pieces.insert(pieces.end(), part.begin(), part.end());
  return pieces;
}

}  // namespace

std::vector<Piece> reference_pieces(const FunctionSpec& spec) {
  // A search checks one candidate after another against the same pieces.
  thread_local std::tuple<std::string, Unit, double, double> known;
  thread_local std::vector<Piece> pieces;
  if (const auto wanted = std::tie(spec.function, spec.unit, spec.lo, spec.hi); wanted != known) {
    pieces = make_pieces(spec);
    known = wanted;
  }
  return pieces;
}

double reference_value(sweep::Subject subject, const Piece& piece, unsigned bits, int result) {
  const auto expected = piece.kind == sweep::kSmallAngle ? sweep::expected_value<sweep::kSmallAngle>
                        : piece.kind == sweep::kAngle    ? sweep::expected_value<sweep::kAngle>
                                                      : sweep::expected_value<sweep::kInterpolant>;
  return expected(subject, piece, bits, result);
}

}  // namespace polytrig::kernels
