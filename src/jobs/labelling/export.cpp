#include "jobs/labelling/export.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/error.h"
#include "core/text.h"
#include "data/unicode.h"
#include "data/write/writer.h"
#include "jobs/modelling/chunks.h"

namespace leanwatt::jobs::labelling {
namespace {

using data::Cell;
using data::Kind;

constexpr std::array<std::string_view, 5> formats = {"xlsx", "csv", "tsv", "jsonl", "parquet"};

Cell text_cell(std::string_view text) {
  return {std::string(text), text.empty() ? Kind::null : Kind::text};
}

/// The file's label column stays one of numbers if every class is one.
Kind kind_of_labels(const data::Column& column, const ClassList& classes) {
  const auto fits = [&](const ClassList::Class& one) {
    const double number = parse_number(one.name).value_or(NAN);
    const std::string spelt = fmt::format("{}", number);
    if (one.removed || !std::isfinite(number)) return one.removed;
    if (column.kind == Kind::real) return one.name == spelt || one.name == spelt + ".0";
    return one.name == spelt && data::number_cell(spelt).kind == Kind::integer;
  };
  const bool is_numeric = column.kind == Kind::integer || column.kind == Kind::real;
  return is_numeric && std::ranges::all_of(classes.all(), fits) ? column.kind : Kind::text;
}

/// In alphabetical order, so that equal labels give equal tables.
std::string people_of(const Sheet& sheet) {
  if (sheet.ruling) return sheet.ruling->person;
  const bool has_label = std::ranges::any_of(sheet.answers, [](auto& one) { return !!one.label; });
  if (!has_label && !sheet.in_file.empty()) return "";
  std::vector<std::string_view> people;
  for (const Sheet::Answer& answer : sheet.answers) {
    if (answer.label || !has_label) people.push_back(answer.person);
  }
  std::ranges::sort(people);
  return fmt::format("{}", fmt::join(people, "; "));
}

std::string_view status_of(const Sheet& sheet) {
  if (sheet.ruling) return "settled";
  return sheet.label() ? "labelled" : sheet.is_disputed() ? "disputed" : "skipped";
}

/// Reads the file anew, since it may have been saved again meanwhile.
data::Dataset reopened(const Project& project) {
  data::Dataset dataset(project.options().data, project.options().table);
  const Corpus& corpus = project.corpus();
  if (dataset.images() || dataset.roles().text_columns() != corpus.text_columns() ||
      !std::ranges::equal(dataset.table().columns, corpus.column_names(), {},
                          &data::Column::name)) {
    throw UsageError("The columns of {} have changed. Start leanwatt again: the labels are safe.",
                     project.options().data.string());
  }
  return dataset;
}

}  // namespace

std::vector<std::string> export_table(const Project& project, const Labels& labels,
                                      std::span<const Prediction> predictions,
                                      const std::filesystem::path& file) {
  data::protect_input(project.options().data, file);
  const data::Dataset dataset = reopened(project);
  const Corpus& corpus = project.corpus();
  std::vector<data::Column> columns = columns_of(dataset);
  // The file's own label column is completed, so that the table can be read again as it is.
  const size_t label = corpus.label_column().value_or(columns.size());
  if (label == columns.size()) data::add_column(columns, "label", Kind::text);
  const Kind kind = kind_of_labels(columns[label], labels.classes);
  columns[label].kind = kind;
  columns[label].stored.reset();
  const size_t status = columns.size();
  for (const char* name : {"label_status", "labelled_by", "chosen_by"}) {
    data::add_column(columns, name, Kind::text);
  }
  if (!predictions.empty()) {
    data::add_column(columns, "prediction", kind);
    data::add_column(columns, "confidence", Kind::real);
  }

  const auto writer = data::create_table(file, columns, dataset.size(), true);
  const auto source = dataset.table().read();
  std::vector<bool> is_met(corpus.size());
  size_t newcomers = 0;
  for (data::Row row; source->next(row); row.cells.resize(dataset.table().columns.size())) {
    const std::string body = dataset.roles().text(row);
    const auto text = body.empty() ? std::nullopt : corpus.find(text_id(body));
    const bool had_label = corpus.label_column() && !dataset.roles().label(row).empty();
    newcomers += !body.empty() && !text ? 1 : 0;
    row.cells.resize(columns.size());
    if (kind == Kind::text && row.cells[label].kind != Kind::null) row.cells[label].kind = kind;
    if (const Sheet* sheet = text ? labels.book.find(*text) : nullptr) {
      if (const auto given = sheet->label()) row.cells[label] = {labels.classes.name(*given), kind};
      const bool is_copy = sheet->choice == Choice::file ? !had_label : is_met[*text];
      row.cells[status] = text_cell(status_of(*sheet));
      row.cells[status + 1] = text_cell(people_of(*sheet));
      row.cells[status + 2] = text_cell(is_copy ? "duplicate" : to_string(sheet->choice));
      is_met[*text] = true;
    }
    if (text && !predictions.empty()) {
      row.cells[status + 3] = {labels.classes.name(predictions[*text].label), kind};
      row.cells[status + 4] = float_cell(predictions[*text].confidence);
    }
    writer->write(row);
  }
  std::vector<std::string> notes = writer->finish();
  if (newcomers == 0) return notes;
  notes.push_back(
      fmt::format("The file has gained {} since it was opened, for which nothing was "
                  "added. Start leanwatt again to take them in.",
                  data::counted(newcomers, "row")));
  return notes;
}

void check_export(const Project& project, const std::filesystem::path& file) {
  data::protect_input(project.options().data, file);
  const data::Dataset dataset = reopened(project);
  data::create_table(file, columns_of(dataset), dataset.size(), true);
}

std::string stem_of(const Options& options) {
  const std::filesystem::path stem = options.data.stem();
  return options.data.extension() == ".gz" ? stem.stem() : stem;
}

std::string usual_format(const Options& options) {
  const std::string extension = data::format_extension(options.data);
  const std::string format = extension.empty() ? "" : extension.substr(1);
  return std::ranges::contains(formats, format) ? format : "csv";
}

std::string numbered_name(const std::string& stem, const std::string& ending,
                          const std::function<bool(const std::string&)>& is_taken) {
  std::string name = stem + ending;
  for (int number = 2; is_taken(name); ++number)
    name = fmt::format("{}-{}{}", stem, number, ending);
  return name;
}

std::filesystem::path unused_table_name(const Options& options, std::string_view format) {
  return numbered_name(stem_of(options) + "-labelled", fmt::format(".{}", format),
                       [](const std::string& name) { return std::filesystem::exists(name); });
}

void check_format(std::string_view format) {
  if (std::ranges::contains(formats, format)) return;
  throw UsageError("{} is not one of {}.", data::excerpt(format), fmt::join(formats, ", "));
}

}  // namespace leanwatt::jobs::labelling
