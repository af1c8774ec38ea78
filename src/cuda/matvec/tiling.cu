// Picks the tiles of a matrix-vector product. The figures were found on an H100.
#include <algorithm>
#include <bit>
#include <cstddef>

#include "cuda/matvec/tiling.hpp"

namespace blasalt::gpu::matvec {
namespace {

constexpr Index kLeastTileBytes = 16 << 10;
constexpr Index kThinStripBytes = 96 << 10;  // under this, a block's fixed costs show
constexpr Index kUsualTileBytes = 128 << 10;
constexpr Index kLongTileBytes = 512 << 10;
constexpr Index kLargeTileBytes = 1 << 20;
constexpr Index kLargeStripRows = 128;
constexpr Index kFewStrips = 8;
constexpr Index kBlocksAtOnce = 4;  // on a multiprocessor
constexpr int kMostOutputs = 512;
constexpr int kMostMirroredOutputs = 256;
constexpr Index kSlimBand = 192;  // diagonals; a mirrored strip of this band is one tile
constexpr Index kWideBand = 320;  // from here on, a strip of flat patches has work for every warp

Index floor_to_power_of_two(Index x) { return static_cast<Index>(std::bit_floor(static_cast<std::size_t>(x))); }

class Chooser {
 public:
  Chooser(const Hardware& hardware, const VectorJob& job)
      : job_(job),
        multiprocessors_(hardware.multiprocessors),
        entry_bytes_(size_of(job.s.entries.type)),
        line_(std::min(job.diagonals(), job.inputs())),
        band_(2 * job.diagonals() <= job.inputs()),
        triangle_(!band_ && job.outputs() == job.inputs() && (job.s.below == 0 || job.s.above == 0)),
        flat_(!job.aligned || job.s.entries.row_stride != 1 ||
              2 * job.s.rows() <= Patch::of(entry_bytes_, false).rows ||
              (job.sums == Sums::Rows && band_ && job.diagonals() >= kWideBand)),
        patch_(Patch::of(entry_bytes_, flat_)) {}

  [[nodiscard]] TileShape choose() const {
    if (job_.sums == Sums::Both) return for_mirror();
    return triangle_ ? in_waves() : for_equal_strips();
  }

 private:
  [[nodiscard]] TileShape shape(Index outputs, Index inputs) const {
    const Index whole = inputs_of_strip(job_, static_cast<int>(outputs));
    return {.outputs = static_cast<int>(outputs), .inputs = static_cast<int>(std::min(inputs, whole)), .flat = flat_};
  }

  [[nodiscard]] Index strips(Index outputs) const { return ceil_div(job_.outputs(), outputs); }

  /// Whether columns start anywhere in a cache line. Tiles above one another then share lines, and must keep in step.
  [[nodiscard]] bool ragged() const { return job_.s.entries.col_stride * entry_bytes_ % kLineBytes != 0; }

  /// The size of a tile where blocks differ in their work, and so must be many. A small matrix still fills the chip,
  /// and a large one has fewer shares to add.
  [[nodiscard]] Index tile_entries() const {
    const Index share = job_.outputs() * line_ * entry_bytes_ / (triangle_ ? 2 : 1) / multiprocessors_;
    const Index bytes = std::max(std::min(share * 2 / 3, kUsualTileBytes), share / 8);
    return floor_to_power_of_two(std::clamp(bytes, kLeastTileBytes, kLargeTileBytes)) / entry_bytes_;
  }

  /// Nearly square tiles have the fewest shares.
  [[nodiscard]] TileShape for_mirror() const {
    const Index entries = tile_entries();
    Index outputs = kWarpSize;
    while (outputs < kMostMirroredOutputs && outputs * outputs < entries) outputs *= 2;
    if (job_.diagonals() <= kSlimBand) return shape(outputs, job_.inputs());
    return shape(outputs, std::max<Index>(entries / outputs, patch_.rows));
  }

  /// Tiles of one size, in several waves.
  [[nodiscard]] TileShape in_waves() const {
    const Index entries = std::min(tile_entries(), kLongTileBytes / entry_bytes_);
    if (job_.sums == Sums::Rows) {
      if (entries * entry_bytes_ > kUsualTileBytes) return shape(kLargeStripRows, entries / kLargeStripRows);
      return shape(patch_.rows, entries / patch_.rows / (ragged() && !triangle_ ? 2 : 1));
    }
    // Long pieces of few columns, but enough of them that x is little traffic beside them.
    const Index outputs = std::max<Index>(patch_.cols, kLineBytes / 2 / entry_bytes_);
    return shape(outputs, std::max<Index>(entries / 2 / outputs, kWarps * patch_.rows));
  }

  /// Strips stay whole if they fill the chip, which saves a launch. If not, their tiles all run at once.
  [[nodiscard]] TileShape for_equal_strips() const {
    const bool by_rows = job_.sums == Sums::Rows;
    Index outputs = by_rows ? patch_.rows : patch_.cols;
    while (outputs < kMostOutputs && outputs * line_ * entry_bytes_ < kThinStripBytes &&
           strips(2 * outputs) >= 2 * multiprocessors_) {
      outputs *= 2;
    }
    const Index length = inputs_of_strip(job_, static_cast<int>(outputs));
    const Index bytes = outputs * length * entry_bytes_;
    const bool fills = strips(outputs) >= (by_rows && !band_ ? 2 : 1) * multiprocessors_;
    const Index at_once = kBlocksAtOnce * multiprocessors_;
    const bool whole = fills || bytes <= kThinStripBytes;
    const Index wanted = whole ? 1 : std::min(at_once / strips(outputs), ceil_div(bytes, kLeastTileBytes));

    // Long tiles drift apart, and a few of them in a last wave leave the chip idle.
    const bool drifts =
        by_rows && strips(outputs) > kFewStrips && bytes / wanted > (ragged() ? kUsualTileBytes : kLongTileBytes);
    const bool straggles = strips(outputs) > at_once && bytes > 2 * kUsualTileBytes;
    if (!band_ && (drifts || straggles)) return in_waves();
    const Index tiles = std::max(wanted, ceil_div(bytes, 2 * kLargeTileBytes));
    const Index step = kWarps * (by_rows ? patch_.cols : patch_.rows);
    return shape(outputs, round_up(ceil_div(length, tiles), step));
  }

  const VectorJob& job_;
  Index multiprocessors_;
  Index entry_bytes_;
  Index line_;  // the most entries that one output's line has
  bool band_;
  bool triangle_;
  bool flat_;
  Patch patch_;
};

}  // namespace

TileShape choose_tiles(const Hardware& hardware, const VectorJob& job) { return Chooser(hardware, job).choose(); }

}  // namespace blasalt::gpu::matvec
