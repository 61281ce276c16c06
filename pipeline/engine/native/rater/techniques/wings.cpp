// In a wing, a pivot cell with the candidates {x,y} or {x,y,z} sees two pincer cells with {x,z} and
// {y,z}. One of the three must take z, so z can be removed from any cell that sees all of those
// that have it.
#include "techniques.h"

namespace press {
namespace {

Finding find_wing(const Board& board, int pivot_size, Technique technique, int value) {
  const Layout& layout = board.layout();
  const CellSet pairs = board.cells_with_up_to(2);
  for (int pivot : pivot_size == 2 ? pairs : board.cells_with_up_to(3) - pairs) {
    const Mask digits = board.candidates(pivot);
    CellSet share_one, share_two;
    for (int digit : Members(digits)) {
      share_two = share_two | (share_one & board.cells_for(digit));
      share_one = share_one | board.cells_for(digit);
    }
    CellSet unlisted =
        pairs & layout.peer_set[pivot] & (pivot_size == 2 ? share_one - share_two : share_two);
    if (!unlisted.has_several()) continue;
    std::array<int, kMaxSeats * kMaxSize> pincers;
    int pincer_count = 0;
    for (Seat seat : layout.seats[pivot]) {
      for (int peer : unlisted& layout.units[seat.unit].cell_set) pincers[pincer_count++] = peer;
      unlisted = unlisted - layout.units[seat.unit].cell_set;
    }
    for (int i = 0; i < pincer_count; ++i) {
      for (int j = i + 1; j < pincer_count; ++j) {
        const int left = pincers[i], right = pincers[j];
        const Mask z = board.candidates(left) & board.candidates(right);
        if (!is_single(z) || (board.candidates(left) | board.candidates(right)) != (digits | z)) {
          continue;
        }
        CellSet targets =
            board.cells_for(lowest(z)) & layout.peer_set[left] & layout.peer_set[right];
        if (digits & z) targets = targets & layout.peer_set[pivot];
        if (targets.empty()) continue;
        Step step{
            .technique = technique, .value = value, .cells = {pivot, left, right}, .digits = z};
        step.remove(board, targets, z);
        return step;
      }
    }
  }
  return {};
}

}  // namespace

Finding find_xy_wing(const Board& board) { return find_wing(board, 2, Technique::kXYWing, 42); }
Finding find_xyz_wing(const Board& board) { return find_wing(board, 3, Technique::kXYZWing, 44); }

}  // namespace press
