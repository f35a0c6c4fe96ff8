#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/error.h"
#include "data/unicode.h"
#include "data/write/writer.h"
#include "jobs/modelling/apply.h"
#include "jobs/modelling/chunks.h"
#include "jobs/modelling/families.h"
#include "jobs/modelling/model_folder.h"

namespace leanwatt::jobs {
namespace {

using data::Kind;

data::Dataset open_as_in_training(const ApplyOptions& options) {
  data::Dataset dataset(options.data, options.table);
  const Json manifest = read_manifest(options.model);
  dataset.follow(options.table, manifest.value("columns", std::vector<std::string>()),
                 manifest.value("text_columns", std::vector<size_t>()));
  return dataset;
}

/// Classes such as 0 and 1 are written as numbers, unless the table has its labels as text.
Kind kind_of_prediction(const data::Dataset& dataset, std::span<const std::string> classes) {
  const auto label = dataset.images() ? std::nullopt : dataset.roles().label_column();
  if (dataset.images() || (label && dataset.table().columns[*label].kind == Kind::text)) {
    return Kind::text;
  }
  const auto is_integer = [](const std::string& name) {
    return data::number_cell(name).kind == Kind::integer &&
           std::to_string(std::stoll(name)) == name;
  };
  return std::ranges::all_of(classes, is_integer) ? Kind::integer : Kind::text;
}

/// Counts predictions, and sets them against the labels that the data has.
class Marking {
 public:
  explicit Marking(const std::vector<std::string>& classes)
      : index_(classes), scores_(classes.size()) {
    for (const std::string& name : classes) counts_.emplace_back(name, 0);
  }

  void add(std::string_view label, size_t predicted) {
    ++counts_[predicted].second;
    if (label.empty()) return;
    if (const int truth = index_.find(label); truth >= 0) {
      scores_.add(truth, predicted);
    } else if (unknown_++ == 0) {
      first_unknown_ = data::excerpt(label);
    }
  }

  void conclude(Predicted& result, Watcher& watcher) {
    result.counts = std::move(counts_);
    if (scores_.examples() > unknown_) result.scores = scores_;
    if (unknown_ == 0) return;
    watcher.note(fmt::format("Did not score {} whose label, such as {}, is no class of the model.",
                             data::counted(unknown_, "row"), first_unknown_));
  }

 private:
  data::ClassIndex index_;
  stats::Scorer scores_;
  std::vector<std::pair<std::string, size_t>> counts_;
  size_t unknown_ = 0;
  std::string first_unknown_;
};

}  // namespace

Predicted predict(const ApplyOptions& options, bool probabilities, Watcher& watcher) {
  data::protect_input(options.data, options.out);
  const auto model = load_model(options.model, options.precision);
  const data::Dataset dataset = open_as_in_training(options);
  if (!model->image_side() != !dataset.images()) {
    throw UsageError("{} classifies {}, but {} holds {}.", options.model,
                     dataset.images() ? "texts" : "images", options.data.string(),
                     dataset.images() ? "images. Give it a table" : "a table. Give it a folder");
  }
  dataset.require_text();
  for (const std::string& note : dataset.notes()) watcher.note(note);

  const std::vector<std::string>& classes = model->classes();
  const Kind kind = kind_of_prediction(dataset, classes);
  std::vector<data::Column> columns = columns_of(dataset);
  data::add_column(columns, "prediction", kind);
  data::add_column(columns, "confidence", Kind::real);
  for (size_t i = 0; probabilities && i < classes.size(); ++i) {
    data::add_column(columns, "probability_" + classes[i], Kind::real);
  }
  watcher.progress("starting", 0);
  const auto writer =
      data::create_table(options.out, columns, dataset.size(), dataset.table().is_from_excel);

  Predicted result{{dataset.size()}};
  Marking marking(classes);
  each_chunk(dataset, model->image_side().value_or(0), watcher, [&](Chunk& chunk) {
    const auto all =
        chunk.examples.size() > 0 ? model->predict(chunk.examples) : std::vector<float>();
    for (size_t i = 0; i < chunk.rows.size(); ++i) {
      data::Row row = std::move(chunk.rows[i]);
      if (const auto example = chunk.example_of[i]) {
        const auto chances = std::span(all).subspan(*example * classes.size(), classes.size());
        const size_t best = likeliest(chances);
        marking.add(chunk.labels[i], best);
        row.cells.push_back({classes[best], kind});
        row.cells.push_back(float_cell(chances[best]));
        if (probabilities)
          std::ranges::transform(chances, std::back_inserter(row.cells), float_cell);
      } else {
        ++result.without_text;
      }
      row.cells.resize(columns.size());
      writer->write(row);
    }
  });
  for (const std::string& note : writer->finish()) watcher.note(note);
  marking.conclude(result, watcher);
  return result;
}

}  // namespace leanwatt::jobs
