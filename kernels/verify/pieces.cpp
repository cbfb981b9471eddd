#include "kernels/verify/pieces.hpp"

#include <fmt/format.h>

#include <array>
#include <atomic>
#include <bit>
#include <numbers>

#include "kernels/support/parallel.hpp"
#include "kernels/verify/exact.hpp"
#include "remez/error.hpp"

namespace polytrig::kernels {
namespace {

using sweep::Piece;

constexpr unsigned kFloatsInBinade = 1U << 23;
constexpr unsigned kSignBit = 1U << 31;

/// An interpolant must be this close to the expression, relative to it, between its nodes.
constexpr double kInterpolationTolerance = 0x1p-46;

/// No piece spans more of the domain than this, so that a narrow feature cannot hide in one.
constexpr double kWidestPiece = 0x1p-10;
constexpr int kMaxPieces = 1 << 17;

/// The domain's floats, by sign and binade.
std::vector<Piece> binades_of(const Subject& subject) {
  const bool every_input = takes_every_input(subject);
  const auto bits_of = [](double x) {
    return std::bit_cast<unsigned>(std::abs(static_cast<float>(x)));
  };
  std::vector<Piece> binades;
  for (const unsigned sign : {0U, kSignBit}) {
    const double near = sign == 0 ? subject.lo : -subject.hi;
    const double far = sign == 0 ? subject.hi : -subject.lo;
    if (far < 0) continue;
    const unsigned end = every_input ? kSignBit : bits_of(far) + 1;
    for (unsigned first = bits_of(std::max(near, 0.0)); first < end;) {
      const unsigned next = std::min(end, (first / kFloatsInBinade + 1) * kFloatsInBinade);
      binades.push_back({.first_bits = sign | first, .count = next - first});
      first = next;
    }
  }
  return binades;
}

void set_angle_reference(Piece& piece, Unit unit) {
  const int biased_exponent = static_cast<int>(piece.first_bits >> 23 & 0xff);
  const TurnFactor factor = turn_factor(unit, biased_exponent - 150);
  piece.high = factor.high;
  piece.low = factor.low;
  piece.half_turn = 2 * factor.quarter;
  piece.radians_in_unit = std::numbers::pi / piece.half_turn;
  const double top_radians =
      std::ldexp(turn_length(Unit::radians) / turn_length(unit), biased_exponent - 126);
  piece.kind = top_radians <= 0x1p-12 ? sweep::kSmallAngle : sweep::kAngle;
  if (biased_exponent == 0xff) piece.kind = sweep::kNotFinite;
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

/// Sets the piece's interpolant, and says whether it is accurate throughout.
bool interpolate(Piece& piece, const ExactFunction& exact) {
  const auto offsets = probe_offsets(piece.count);
  std::array<double, offsets.size()> values{};
  int nodes = 0;
  for (std::size_t k = 0; k < offsets.size(); ++k) {
    values[k] = exact(std::bit_cast<float>(piece.first_bits + offsets[k]))[0].nearest;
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
    const double value =
        sweep::reference<sweep::kInterpolant>(piece, piece.first_bits + offsets[k], false);
    if (std::abs(value - values[k]) > kInterpolationTolerance * scale) return false;
  }
  return std::max(most, -least) <= 16 * scale;
}

/// Halves `binade` until every part is accurate; a single float always is.
std::vector<Piece> interpolants_for(const Piece& binade, const Subject& subject,
                                    const ExactFunction& exact, std::atomic<int>& piece_count) {
  const double step = spacing(std::bit_cast<float>(binade.first_bits), Type::f32);
  std::vector<Piece> pieces;
  std::vector<std::array<unsigned, 2>> pending = {{binade.first_bits, binade.count}};
  while (!pending.empty()) {
    const auto [first_bits, count] = pending.back();
    pending.pop_back();
    Piece piece{first_bits, count, sweep::kInterpolant};
    const bool narrow = (count - 1) * step <= kWidestPiece * (subject.hi - subject.lo);
    if (!narrow || !interpolate(piece, exact)) {
      pending.insert(pending.end(),
                     {{first_bits + count / 2, count - count / 2}, {first_bits, count / 2}});
    } else if (++piece_count <= kMaxPieces) {
      pieces.push_back(piece);
    } else {
      throw InputError(
          fmt::format("{} varies too quickly on this range to be verified", subject.function));
    }
  }
  return pieces;
}

}  // namespace

std::vector<Piece> reference_pieces(const Subject& subject) {
  std::vector<Piece> binades = binades_of(subject);
  if (is_trigonometric(subject)) {
    for (Piece& binade : binades) set_angle_reference(binade, subject.unit);
    return binades;
  }
  const ExactFunction exact(subject);
  std::atomic<int> piece_count = 0;
  std::vector<std::vector<Piece>> parts(binades.size());
  parallel_for(binades.size(), [&](std::size_t i) {
    parts[i] = interpolants_for(binades[i], subject, exact, piece_count);
  });
  std::vector<Piece> pieces;
  for (const std::vector<Piece>& part : parts)
    pieces.insert(pieces.end(), part.begin(), part.end());
  return pieces;
}

double reference_value(const Subject& subject, const Piece& piece, unsigned bits, int result) {
  const bool cosine = result == 1 || subject.function == "cos";
  if (piece.kind == sweep::kSmallAngle)
    return sweep::reference<sweep::kSmallAngle>(piece, bits, cosine);
  if (piece.kind == sweep::kAngle) return sweep::reference<sweep::kAngle>(piece, bits, cosine);
  return sweep::reference<sweep::kInterpolant>(piece, bits, cosine);
}

}  // namespace polytrig::kernels
