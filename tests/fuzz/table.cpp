// Delimited text with its sniffing, JSON and Parquet: a name and six options, then the file.

#include "whole_table.h"

void leanwatt::fuzz::run(Input input) {
  using Said = std::optional<std::string>;
  const auto* name = input.pick({"t.csv", "t.tsv", "t.txt", "t.jsonl"});
  const data::TableOptions options{
      .encoding = input.pick<Said>({{}, {}, "cp1252", "utf-16le"}),
      .separator = input.pick<Said>({{}, {}, {}, ",", "space", "none"}),
      .quote = input.pick<Said>({{}, {}, {}, "single", "backslash", "loose"}),
      .header = input.pick<Said>({{}, "yes", "no"}),
      .skip = input.pick<std::optional<int>>({{}, 0, 2}),
      .ragged = input.pick<Said>({{}, "pad", "join"})};
  read_whole_table(save(name, input.rest()), options);
}
