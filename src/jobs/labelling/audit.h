#pragma once

#include "jobs/labelling/book.h"

namespace leanwatt::jobs::labelling {

/// The random order in which texts are audited. The first fifth is set aside before any label is
/// given, so the model never takes the hard texts out of it. The order does not depend on that of
/// the rows. Any thread may read it.
class Audit {
 public:
  static constexpr double share = 0.2;

  struct Drawn {
    size_t text;
    double lot;
    /// Until a disagreement is settled, the first label stands.
    std::optional<int> label;
    /// It has a label, and no model learns from it.
    bool is_held_out = false;
  };

  /// Texts that only the file has labelled are left out.
  Audit(const Corpus& corpus, const Book& book, uint64_t seed);

  [[nodiscard]] std::span<const size_t> reserved() const { return {order_.data(), reserved_}; }
  /// The others, which the model may choose. Texts with few copies tend to come last.
  [[nodiscard]] std::span<const size_t> unreserved() const {
    return std::span(order_).subspan(reserved_);
  }
  [[nodiscard]] bool is_reserved(size_t text) const;
  /// How many rows the texts of the order fill.
  [[nodiscard]] size_t rows() const { return rows_; }
  [[nodiscard]] bool includes(size_t text) const { return lots_[text] >= 0; }

  /// The labelled start of the order, which is a random sample, and then some of the texts to come.
  /// It ends where too many are missing, as when the file has grown, until they are made up.
  [[nodiscard]] std::vector<Drawn> sample(const Book& book) const;
  /// How many texts of sample() are held out.
  [[nodiscard]] size_t audited(const Book& book) const;

 private:
  [[nodiscard]] size_t labelled_length(const Book& book) const;

  std::vector<size_t> order_;
  /// By text. Negative if it is left out.
  std::vector<double> lots_;
  size_t reserved_ = 0;
  size_t rows_ = 0;
};

}  // namespace leanwatt::jobs::labelling
