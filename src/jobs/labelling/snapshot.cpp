#include "jobs/labelling/snapshot.h"

namespace leanwatt::jobs::labelling {

Snapshot::Snapshot(const Project& project, std::span<const size_t> dealt) {
  constexpr size_t most_from_file = 4000;
  constexpr size_t fewest_a_class = 50;
  const auto& [classes, book] = project.labels();
  std::vector<size_t> counts(classes.size());
  for (const active::Example& example : book.training()) {
    const bool is_spare = training.size() >= most_from_file &&
                          counts[example.label] >= fewest_a_class &&
                          book.find(example.item)->choice == Choice::file;
    if (is_spare) continue;
    ++counts[example.label];
    training.push_back(example);
  }
  taken = book.answered();
  taken.append_range(dealt);
  audit = project.audit().sample(book);
  for (const Audit::Drawn& drawn : audit) {
    if (drawn.label) ++counts[*drawn.label];
  }
  for (size_t i = 0; i < classes.size(); ++i) {
    offered.push_back(!classes.all()[i].removed);
    known.push_back(counts[i] > 0);
  }
}

}  // namespace leanwatt::jobs::labelling
