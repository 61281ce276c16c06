// A puzzle's id and its rating both rest on a canonical form, which is found once for the two.
//
// A rated form is text: the puzzle in the form that the rater works on, its solution moved in the
// same way and, for a jigsaw, its regions.
#pragma once

#include "batch.h"
#include "canonical.h"
#include "rater/ladder.h"

namespace press {

// Adds the line from which an id is made. A jigsaw's form goes on with a colon and its regions.
void add_id_form(const CanonicalForm& form, std::string_view regions, std::string& lines);

// Returns the rated forms back to back, and adds the line for each puzzle's id to `for_ids`.
std::string rated_forms(const Batch& puzzles, const Batch& solutions, std::string& for_ids);

// Rates puzzles that are known to be proper. Throws if a form's solution does not solve it.
std::vector<PathSummary> summarise_forms(const Layout& layout, std::string_view forms, int ceiling,
                                         bool with_effort);

}  // namespace press
