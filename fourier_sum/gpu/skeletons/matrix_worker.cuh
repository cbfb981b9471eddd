// Phases and weighted sums on the tensor cores, with a half-precision path between them.
//
// A word is a cosine and a sine in halves. A tile of phases becomes a tile of words, which is the
// left operand of the next product as it stands. The right operand has the weights: a column that
// makes the real part, and one that makes the imaginary part.
//
// A half path has:
//   kWords           1, or 2 if a second word corrects the first
//   kIsPlainSum      whether the two words are simply added, so that they can share their sums
//   kPairsSamples    whether its words hold two samples' cosines, and then their sines
//   kTableBytes, fill_table()
//   format()         how it wants its phases
//   lag_turns(truncated_units)         how far its result then lags behind the phase
//   make_words(words, table, turn, row tile, phases)
//   total(first, second)    the sum, from those of the first words and of the second
#pragma once

#include "fourier_sum/gpu/skeletons/tiles.cuh"

namespace polytrig::fourier_sum {

/// With kSplitsWeights, each weight is the sum of two halves. With kCorrectsInBytes, the second
/// words are 8-bit floats, and the path has second_factors() to make their weights.
template <class Path, class Phases, class Product, bool kSplitsWeights, bool kCorrectsInBytes>
class MatrixWorker {
  /// A tile has room for four complex columns.
  static constexpr int kColumnTiles = (kColumns + 3) / 4;
  /// With up to two columns, the weights' small halves go in the two that are spare, for nothing.
  static constexpr bool kUsesSpareColumns = kSplitsWeights && !kCorrectsInBytes && kColumns <= 2;
  /// Otherwise they are a matrix of their own, which only the first words multiply.
  static constexpr int kWeightMatrices = kSplitsWeights && !kUsesSpareColumns ? 2 : 1;
  static constexpr int kMatrixBytes = kColumnTiles * kBlockBytes;
  /// Two words can go in rows g and g + 8 of one operand. That keeps them in the neighbouring
  /// registers to which a table delivers them.
  static constexpr bool kStacksWords =
      Path::kWords == 2 && kWeightMatrices == 1 && !Product::kIsByWarpgroup;
  static constexpr int kSumSets = kStacksWords || !Path::kIsPlainSum ? Path::kWords : 1;

  using Words = Half2[Path::kWords][4];

 public:
  using Voxels = Phases;
  static constexpr int kRunBytes = Phases::kRunBytes + kRunSteps * kWeightMatrices * kMatrixBytes;
  static constexpr int kTableBytes = Path::kTableBytes;
  static constexpr bool kDithersVoxels = Phases::kDithersVoxels;

  static __device__ void fill_table(char* table) { Path::fill_table(table); }

  static __device__ void pack(const Sample& sample, char* run, int slot) {
    const double dither =
        Phases::pack(sample, run, slot, Path::format(), dither_turns(sample.index));
    const auto back = unit_vector<float>(Path::lag_turns(Phases::kTruncatedUnits) - dither);
    char* matrix = run + matrix_offset(slot / 8);
    const auto in_halves = [](float2 factors) { return pack_halves(factors.x, factors.y); };
#pragma unroll 4
    for (int column = 0; column < (kUsesSpareColumns ? 2 : 4 * kColumnTiles); ++column) {
      Complex<float> weight{};
      if (column < kColumns) weight = sample.weight<float>(column) * back;
      const Complex<float> rest = {weight.re - round_to_half(weight.re),
                                   weight.im - round_to_half(weight.im)};
      store_weight(matrix, slot % 8, column, weight, in_halves);
      if constexpr (kCorrectsInBytes) {
        store_weight(matrix + kMatrixBytes, slot % 8, column, weight, Path::second_factors);
      } else if constexpr (kUsesSpareColumns) {
        store_weight(matrix, slot % 8, column + 2, rest, in_halves);
      } else if constexpr (kSplitsWeights) {
        store_weight(matrix + kMatrixBytes, slot % 8, column, rest, in_halves);
      }
    }
  }

  __device__ MatrixWorker(const char* table, const Voxels& voxels)
      : table_(table), phases_(voxels) {}

  __device__ void add(const char* run, int runs) {
    if constexpr (Product::kIsByWarpgroup) Product::pin(sums_);
#pragma unroll 1
    for (const char* end = run + runs * kRunBytes; run != end; run += kRunBytes) {
      if constexpr (Product::kIsByWarpgroup) {
#pragma unroll
        for (int r = 0; r < kRowTiles; ++r) add_by_warpgroup(run, r);
      } else {
        for_each_tile(phases_, run, [&](int step, int r, const auto& tile) {
          add_tile(run, step, r, tile, step);
        });
      }
    }
    if constexpr (Product::kIsByWarpgroup) {
      Product::wait();
      Product::pin(sums_);
    }
  }

  /// `turn` is a constant by which a path may vary.
  __device__ void add_step(const char* run, int step, int turn) {
    for_each_tile_of_step(phases_, run, step,
                          [&](int r, const auto& tile) { add_tile(run, step, r, tile, turn); });
  }

  template <class Store>
  __device__ void flush(Store store) {
    if constexpr (kColumns == 1) {
      // A quad's lanes hold the sums for the weights' large halves and small ones, and zeros.
      const auto part = [&](int i) { return take(i, 0); };
      add_quads(0, part, store);
    } else {
#pragma unroll
      for (int i = 0; i < 2 * kRowTiles; ++i) {
#pragma unroll
        for (int tile = 0; tile < kColumnTiles; ++tile) {
          Complex<float> sum = take(i, tile);
          if constexpr (kUsesSpareColumns) {
            sum = sum + Complex<float>{__shfl_xor_sync(kAllLanes, sum.re, 2),
                                       __shfl_xor_sync(kAllLanes, sum.im, 2)};
          }
          const int column = 4 * tile + lane() % 4;
          if (column < kColumns) store(8 * i + lane() / 4, column, sum);
        }
      }
    }
  }

  /// The sum for this lane's i-th voxel and its column of a tile. Clears it.
  __device__ Complex<float> take(int i, int tile) {
    const Complex<float> first = take_word(i, tile, 0);
    return Path::total(first, kSumSets == 2 ? take_word(i, tile, 1) : Complex<float>{});
  }

 private:
  static __device__ int matrix_offset(int step) {
    return Phases::kRunBytes + step * kWeightMatrices * kMatrixBytes;
  }

  template <class Round>
  static __device__ void store_weight(char* matrix, int sample, int column, Complex<float> weight,
                                      Round round) {
    char* block = matrix + column / 4 * kBlockBytes;
    // What multiplies the cosine and the sine, for the real part and for the imaginary part.
    const Half2 factors[2] = {round({weight.re, -weight.im}), round({weight.im, weight.re})};
#pragma unroll
    for (int part = 0; part < 2; ++part) {
      const auto word = [&](int which) -> Half2& {
        return Product::word(block, column % 4 * 2 + part, sample / 2, which);
      };
      if constexpr (Path::kPairsSamples) {
        reinterpret_cast<unsigned short*>(&word(0))[sample % 2] = factors[part] & 0xffffU;
        reinterpret_cast<unsigned short*>(&word(1))[sample % 2] = factors[part] >> 16;
      } else {
        word(sample % 2) = factors[part];
      }
    }
  }

  /// Calls multiply(set of sums, left operand, the weights' offset in the run) for each product of
  /// a tile.
  template <class Multiply>
  static __device__ void for_each_product(const Words& words, int step, Multiply multiply) {
    const int matrix = matrix_offset(step);
#pragma unroll
    for (int i = 0; i < Path::kWords; ++i) {
      if constexpr (kStacksWords) {
        multiply(i, {words[0][2 * i], words[1][2 * i], words[0][2 * i + 1], words[1][2 * i + 1]},
                 matrix);
      } else {
        const Half2 left[4] = {words[i][0], words[i][2], words[i][1], words[i][3]};
        multiply(i % kSumSets, left, matrix + (kCorrectsInBytes ? i * kMatrixBytes : 0));
        if (kWeightMatrices == 2 && !kCorrectsInBytes && i == 0)
          multiply(0, left, matrix + kMatrixBytes);
      }
    }
  }

  /// One warp's products for one tile of phases.
  template <class Phase>
  __device__ void add_tile(const char* run, int step, int r, const Phase (&phases)[4], int turn) {
    Words words;
    Path::make_words(words, table_, turn, r, phases);
    for_each_product(words, step, [&](int set, const Half2(&left)[4], int offset) {
#pragma unroll
      for (int tile = 0; tile < kColumnTiles; ++tile) {
        Product::add(sums_[r][set][tile], left, run + offset + tile * kBlockBytes);
      }
    });
  }

  /// The products go on in the background until the next row of phases has been made.
  __device__ void add_by_warpgroup(const char* run, int r) {
    if constexpr (Phases::kIsByWarpgroup) {
      start_products(run, r, phases_.row(run, r));
    } else {
      Product::wait();
      typename Phases::Phase row[kRunSteps][4] = {};
#pragma unroll
      for (int step = 0; step < kRunSteps; ++step) phases_.tile(row[step], run, step, r);
      start_products(run, r, row);
    }
  }

  /// The tensor cores multiply one batch of steps while the warps make the next one's words.
  template <class Row>
  __device__ void start_products(const char* run, int r, const Row& row) {
    constexpr int kBatch = 2;
#pragma unroll
    for (int first = 0; first < kRunSteps; first += kBatch) {
      Words words[kBatch];
#pragma unroll
      for (int i = 0; i < kBatch; ++i)
        Path::make_words(words[i], table_, first + i, r, row[first + i]);
      Product::pin(words);
      Product::open();
#pragma unroll
      for (int i = 0; i < kBatch; ++i) {
        for_each_product(words[i], first + i, [&](int set, const Half2(&left)[4], int offset) {
          Product::template start<true>(sums_[r][set], left, run, offset,
                                        kCorrectsInBytes && set == 1);
        });
      }
      Product::close();
    }
  }

  __device__ Complex<float> take_word(int i, int tile, int word) {
    float* pair = kStacksWords ? sums_[i / 2][i % 2 % kSumSets][tile] + 2 * word
                               : sums_[i / 2][word % kSumSets][tile] + 2 * (i % 2);
    const Complex<float> sum = {pair[0], pair[1]};
    pair[0] = pair[1] = 0;
    return sum;
  }

  const char* table_;
  Phases phases_;
  float sums_[kRowTiles][kSumSets][kColumnTiles][4] = {};
};

}  // namespace polytrig::fourier_sum
