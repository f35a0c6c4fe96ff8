#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/text.h"
#include "data/write/npy_writer.h"
#include "data/write/writer.h"
#include "jobs/modelling/apply.h"
#include "jobs/modelling/chunks.h"
#include "jobs/modelling/families.h"
#include "models/encoder/encoder.h"

namespace leanwatt::jobs {
namespace {

/// Gives each row with its vector, which is empty if the row has no text.
size_t each_vector(const data::Dataset& dataset, models::Embedder& model, Watcher& watcher,
                   const std::function<void(data::Row, std::span<const float>)>& visit) {
  const size_t width = model.dimensions();
  size_t without_text = 0;
  each_chunk(dataset, 0, watcher, [&](Chunk& chunk) {
    const std::vector<std::string>& texts = chunk.examples.texts;
    const auto all = texts.empty() ? std::vector<float>() : model.embed(texts);
    without_text += chunk.rows.size() - texts.size();
    for (size_t i = 0; i < chunk.rows.size(); ++i) {
      const auto example = chunk.example_of[i];
      visit(std::move(chunk.rows[i]),
            std::span(all).subspan(example.value_or(0) * width, example ? width : 0));
    }
  });
  return without_text;
}

}  // namespace

Embedded embed(const ApplyOptions& options, Watcher& watcher, const LoadEmbedder& load) {
  data::protect_input(options.data, options.out);
  const data::Dataset dataset(options.data, options.table);
  if (dataset.images()) {
    throw UsageError("{} holds images, but only texts can be embedded.", options.data.string());
  }
  if (family_of(options.model) != Family::encoder) {
    throw UsageError("--model {}: embeddings need an encoder, such as {}.", options.model,
                     default_encoder);
  }
  dataset.require_text();
  for (const std::string& note : dataset.notes()) watcher.note(note);
  const auto model = load ? load(dataset) : models::load_embedder(options.model, options.precision);
  Embedded result{{dataset.size()}, model->dimensions()};
  watcher.progress("starting", 0);

  if (lower(options.out.extension().string()) == ".npy") {
    data::NpyWriter writer(options.out, result.rows, result.dimensions);
    const std::vector<float> nothing(result.dimensions, NAN);
    result.without_text = each_vector(dataset, *model, watcher, [&](const auto&, auto vector) {
      writer.write(vector.empty() ? nothing : vector);
    });
    writer.finish();
    return result;
  }
  std::vector<data::Column> columns = columns_of(dataset);
  for (size_t i = 1; i <= result.dimensions; ++i) {
    data::add_column(columns, fmt::format("embedding_{}", i), data::Kind::real);
  }
  const auto writer =
      data::create_table(options.out, columns, result.rows, dataset.table().is_from_excel);
  result.without_text = each_vector(dataset, *model, watcher, [&](data::Row row, auto vector) {
    std::ranges::transform(vector, std::back_inserter(row.cells), float_cell);
    row.cells.resize(columns.size());
    writer->write(row);
  });
  for (const std::string& note : writer->finish()) watcher.note(note);
  return result;
}

}  // namespace leanwatt::jobs
