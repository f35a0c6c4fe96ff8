#include "jobs/labelling/audit.h"

#include <algorithm>

#include "core/random.h"
#include "stats/audit.h"

namespace leanwatt::jobs::labelling {
namespace {

std::optional<int> audited_label(const Sheet* sheet) {
  const std::vector<int> labels = sheet != nullptr ? sheet->labels() : std::vector<int>();
  return labels.empty() ? std::nullopt : std::optional(labels.front());
}

}  // namespace

Audit::Audit(const Corpus& corpus, const Book& book, uint64_t seed) : lots_(corpus.size(), -1) {
  for (size_t text = 0; text < corpus.size(); ++text) {
    // A text that the file has labelled since, as an exported table has, keeps its place.
    const Sheet* sheet = book.find(text);
    if (sheet != nullptr && !sheet->in_file.empty() &&
        (sheet->choice == Choice::file || sheet->choice == Choice::search)) {
      continue;
    }
    lots_[text] = stats::draw_lot(Random(seed, corpus[text].id).uniform(),
                                  static_cast<double>(corpus[text].rows));
    order_.push_back(text);
    rows_ += corpus[text].rows;
  }
  std::ranges::sort(order_, {}, [&](size_t text) { return lots_[text]; });
  reserved_ = static_cast<size_t>(share * static_cast<double>(order_.size()));
}

bool Audit::is_reserved(size_t text) const {
  return includes(text) && reserved_ > 0 && lots_[text] <= lots_[order_[reserved_ - 1]];
}

size_t Audit::labelled_length(const Book& book) const {
  size_t length = 0;
  // Some are always on people's screens.
  for (size_t i = 0, missing = 0; i < order_.size() && missing <= 5 + i / 50; ++i) {
    const Sheet* sheet = book.find(order_[i]);
    if (sheet != nullptr && sheet->choice == Choice::audit) {
      length = i + 1;
    } else if (sheet == nullptr || i >= reserved_) {
      ++missing;
    }
  }
  return length;
}

std::vector<Audit::Drawn> Audit::sample(const Book& book) const {
  const size_t length = labelled_length(book);
  const size_t end = std::min(length + std::clamp<size_t>(6 * length, 300, 3000), reserved_);
  std::vector<Drawn> drawn;
  for (size_t i = 0; i < std::max(length, end); ++i) {
    const size_t text = order_[i];
    const Sheet* sheet = book.find(text);
    if (i >= length) {
      drawn.push_back({text, lots_[text]});
    } else if (const auto label = audited_label(sheet)) {
      drawn.push_back({text, lots_[text], label, sheet->choice == Choice::audit});
    }
  }
  return drawn;
}

size_t Audit::audited(const Book& book) const {
  return std::ranges::count_if(std::span(order_).first(labelled_length(book)), [&](size_t text) {
    const Sheet* sheet = book.find(text);
    return audited_label(sheet) && sheet->choice == Choice::audit;
  });
}

}  // namespace leanwatt::jobs::labelling
