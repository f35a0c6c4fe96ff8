#pragma once

#include <deque>
#include <vector>

#include "data/read/xml_part.h"
#include "data/row.h"

namespace leanwatt::data {

/// What the sheets of an xlsx file share. Its table of strings is held in memory.
struct Workbook {
  static constexpr size_t max_strings_bytes = size_t{1} << 30U;
  static constexpr size_t max_strings = 20'000'000;

  struct Sheet {
    std::string name;
    std::string part;
    bool hidden = false;
  };

  explicit Workbook(const std::filesystem::path& file);

  Archive archive;
  std::vector<Sheet> sheets;
  std::deque<std::string> strings;
  /// By style: whether it shows a number as a date or a time.
  std::vector<bool> date_styles;
  bool counts_from_1904 = false;
};

/// Gathers the text of a string or a cell from its runs, without their phonetic guides.
class RichText {
 public:
  explicit RichText(const Archive& archive) : archive_(&archive) {}
  void start(std::string_view element);
  void end(std::string_view element);
  void add(std::string_view text);
  /// The text so far, with escapes such as _x000D_ decoded. Starts anew.
  std::string take();

 private:
  const Archive* archive_;
  std::string text_;
  bool in_text_ = false;
  bool in_guide_ = false;
};

/// Every row of a sheet after row `skip`, be it a title or a header.
std::unique_ptr<RowSource> sheet_rows(std::shared_ptr<const Workbook> workbook, size_t sheet,
                                      size_t skip);

}  // namespace leanwatt::data
