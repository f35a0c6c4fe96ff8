#include "jobs/modelling/chunks.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/error.h"

namespace leanwatt::jobs {
namespace {

constexpr size_t most_rows = 4096;
constexpr size_t most_bytes = 16 << 20;
/// Some seconds of an encoder's work, so that progress shows and Ctrl-C is heard.
constexpr size_t most_text_bytes = 256 << 10;

using Visit = std::function<void(Chunk&)>;

bool has_labels(const data::ImageSet& images) {
  return std::ranges::any_of(images.entries, [](auto& entry) { return !entry.label.empty(); });
}

std::vector<data::Column> named_columns(std::vector<data::Column> columns,
                                        const data::Roles& roles) {
  if (std::ranges::any_of(columns, [](auto& column) { return !column.name.empty(); }))
    return columns;
  for (size_t i = 0; i < columns.size(); ++i) {
    const bool is_text = roles.text_columns() == std::vector{i};
    columns[i].name = is_text                     ? "text"
                      : roles.label_column() == i ? "label"
                                                  : fmt::format("column_{}", i + 1);
  }
  return columns;
}

void each_of_images(const std::shared_ptr<const data::ImageSet>& images, int side,
                    const Visit& visit) {
  const size_t step = std::clamp<size_t>(most_bytes / (3UL * side * side), 1, most_rows);
  const bool is_labelled = has_labels(*images);
  for (size_t first = 0; first < images->entries.size(); first += step) {
    std::vector<data::Row> rows(std::min(step, images->entries.size() - first));
    Chunk chunk{rows};
    std::vector<size_t> indices;
    for (size_t i = 0; i < rows.size(); ++i) {
      const auto& [name, label, part] = images->entries[first + i];
      rows[i].cells.push_back({name, data::Kind::text});
      if (is_labelled) {
        rows[i].cells.push_back({label, label.empty() ? data::Kind::null : data::Kind::text});
      }
      chunk.labels.push_back(label);
      chunk.example_of.emplace_back(i);
      indices.push_back(first + i);
    }
    chunk.examples.images = data::select_images(images, std::move(indices), side);
    visit(chunk);
  }
}

void each_of_table(const data::Table& table, const data::Roles& roles, const Visit& visit) {
  const auto source = table.read();
  for (bool has_more = true; has_more;) {
    std::vector<data::Row> rows;
    Chunk chunk;
    size_t bytes = 0;
    size_t text_bytes = 0;
    while (rows.size() < most_rows && bytes < most_bytes && text_bytes < most_text_bytes) {
      data::Row row;
      has_more = source->next(row);
      if (!has_more) break;
      for (const data::Cell& cell : row.cells) bytes += sizeof cell + cell.text.size();
      chunk.labels.emplace_back(roles.label(row));
      chunk.example_of.emplace_back();
      if (std::string text = roles.text(row); !text.empty()) {
        text_bytes += text.size();
        chunk.example_of.back() = chunk.examples.texts.size();
        chunk.examples.texts.push_back(std::move(text));
      }
      rows.push_back(std::move(row));
    }
    chunk.rows = rows;
    if (!rows.empty()) visit(chunk);
  }
}

}  // namespace

std::vector<data::Column> columns_of(const data::Dataset& dataset) {
  if (!dataset.images()) return named_columns(dataset.table().columns, dataset.roles());
  if (has_labels(*dataset.images())) return {{"image"}, {"label"}};
  return {{"image"}};
}

void each_chunk(const data::Dataset& dataset, int side, Watcher& watcher, const Visit& visit) {
  size_t done = 0;
  const Visit counted = [&](Chunk& chunk) {
    done += chunk.rows.size();
    if (done <= dataset.size()) visit(chunk);
    watcher.progress(dataset.images() ? "images" : "rows",
                     static_cast<double>(done) / static_cast<double>(dataset.size()));
  };
  if (dataset.images()) {
    each_of_images(dataset.images(), side, counted);
  } else {
    each_of_table(dataset.table(), dataset.roles(), counted);
  }
  if (done != dataset.size()) {
    throw Error("{} changed while it was being read. Run this again.", dataset.path().string());
  }
}

data::Cell float_cell(float value) {
  if (!std::isfinite(value)) throw Error("The model's answer is not a number. Train it again.");
  return {fmt::format("{}", value), data::Kind::real};
}

}  // namespace leanwatt::jobs
