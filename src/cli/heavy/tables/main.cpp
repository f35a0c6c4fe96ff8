#include <fmt/format.h>

#include <array>
#include <nlohmann/json.hpp>
#include <ranges>

#include "cli/heavy/table_flags.h"
#include "data/census.h"
#include "data/unicode.h"

namespace leanwatt::cli {
namespace {

void show_columns(const data::Table& table, const data::Roles& roles, Json& result) {
  fmt::println("columns:\n{}", data::list_columns(table));
  result["columns"] = result["text"] = Json::array();
  for (const data::Column& column : table.columns) result["columns"].push_back(column.name);
  for (const size_t column : roles.text_columns()) result["text"].push_back(column + 1);
  fmt::println("text: {}", roles.text_columns().empty()
                               ? "not clear; name its column with --text"
                               : data::column_titles(table, roles.text_columns()));
  const auto label = roles.label_column();
  result["label"] = label ? Json(*label + 1) : Json();
  fmt::println("label: {}", label ? data::column_titles(table, {*label})
                                  : "none, or not clear; name its column with --label");
}

void show_census(const data::Census& census, Json& result) {
  constexpr size_t most_shown = 50;
  result["classes"] = Json::object();
  for (const auto& [name, count] : census.classes) result["classes"][name] = count;
  result["without_text"] = census.without_text;
  result["without_label"] = census.without_label;
  if (census.without_text > 0) fmt::println("without a text: {}", census.without_text);
  if (census.classes.empty()) return;
  if (census.without_label > 0) fmt::println("without a label: {}", census.without_label);
  if (census.for_validation > 0) fmt::println("for validation: {}", census.for_validation);
  fmt::println("classes: {}", census.classes.size());
  for (const auto& [name, count] : census.classes | std::views::take(most_shown)) {
    fmt::println("  {}: {}", data::excerpt(name, 60), count);
  }
  if (census.classes.size() > most_shown) {
    fmt::println("  and {} more", census.classes.size() - most_shown);
  }
}

class Inspect : public Command {
 public:
  void declare(Flags& flags) override {
    flags.add("data", path_, "DATA", "A table, or a folder of images");
    flags.require("data");
    declare_table_flags(flags, options_);
  }

  int run(const CommonOptions& common) override {
    const data::Dataset dataset(path_, options_);
    const data::Census census = data::take_census(dataset, options_);
    Json result = {{"format", dataset.format()}, {"rows", dataset.size()}};
    fmt::println("format: {}\n{}: {}", dataset.format(), dataset.images() ? "images" : "rows",
                 dataset.size());
    if (!dataset.images()) show_columns(dataset.table(), dataset.roles(), result);
    show_census(census, result);
    for (const std::string& note : dataset.notes()) fmt::println("note: {}", note);
    result["notes"] = dataset.notes();
    common.write_json(result);
    return 0;
  }

 private:
  std::filesystem::path path_;
  data::TableOptions options_;
};

}  // namespace
}  // namespace leanwatt::cli

int main(int argc, char** argv) {
  using namespace leanwatt::cli;
  const std::array commands = {
      Entry{"inspect", "Show how a table or a folder of images is read",
            []() -> std::unique_ptr<Command> { return std::make_unique<Inspect>(); }, false}};
  return dispatch(commands, argc, argv);
}
