#include <zip.h>

#include <algorithm>
#include <array>

#include "core/error.h"
#include "data/unicode.h"
#include "data/write/formats.h"
#include "data/write/output.h"

namespace leanwatt::data {
namespace {

constexpr size_t max_sheet_rows = 1'048'575;  // below the header
constexpr size_t max_cell_length = 32'767;

#define SCHEMAS "http://schemas.openxmlformats.org/"
#define MAIN "xmlns='" SCHEMAS "spreadsheetml/2006/main'"
#define RELATIONS "<Relationships xmlns='" SCHEMAS "package/2006/relationships'>"
#define RELATION "<Relationship Type='" SCHEMAS "officeDocument/2006/relationships/"
#define OVERRIDE \
  "<Override ContentType='application/vnd.openxmlformats-officedocument.spreadsheetml."

constexpr const char* sheet_part = "xl/worksheets/sheet1.xml";

/// The least that Excel takes for a workbook. Style 1 shows a date, and style 2 its time too.
constexpr auto fixed_parts = std::to_array<std::pair<const char*, std::string_view>>({
    {"[Content_Types].xml",
     "<Types xmlns='" SCHEMAS "package/2006/content-types'><Default Extension='rels' "
     "ContentType='application/vnd.openxmlformats-package.relationships+xml'/>"  //
     OVERRIDE "sheet.main+xml' PartName='/xl/workbook.xml'/>"                    //
     OVERRIDE "worksheet+xml' PartName='/xl/worksheets/sheet1.xml'/>"            //
     OVERRIDE "styles+xml' PartName='/xl/styles.xml'/></Types>"},
    {"_rels/.rels",
     RELATIONS RELATION "officeDocument' Id='rId1' Target='xl/workbook.xml'/></Relationships>"},
    {"xl/workbook.xml",
     "<workbook " MAIN " xmlns:r='" SCHEMAS "officeDocument/2006/relationships'><sheets>"
     "<sheet name='Sheet1' sheetId='1' r:id='rId1'/></sheets></workbook>"},
    {"xl/_rels/workbook.xml.rels",
     RELATIONS RELATION "worksheet' Id='rId1' Target='worksheets/sheet1.xml'/>"  //
     RELATION "styles' Id='rId2' Target='styles.xml'/></Relationships>"},
    {"xl/styles.xml",
     "<styleSheet " MAIN "><fonts count='1'><font><sz val='11'/><name val='Calibri'/></font>"
     "</fonts><fills count='2'><fill><patternFill patternType='none'/></fill><fill>"
     "<patternFill patternType='gray125'/></fill></fills><borders count='1'><border/></borders>"
     "<cellStyleXfs count='1'><xf/></cellStyleXfs><cellXfs count='3'><xf xfId='0'/>"
     "<xf numFmtId='14' xfId='0' applyNumberFormat='1'/>"
     "<xf numFmtId='22' xfId='0' applyNumberFormat='1'/></cellXfs><cellStyles count='1'>"
     "<cellStyle name='Normal' xfId='0' builtinId='0'/></cellStyles></styleSheet>"},
});

std::string column_letters(size_t index) {
  const char last = static_cast<char>('A' + index % 26);
  return (index < 26 ? "" : column_letters(index / 26 - 1)) + last;
}

/// What XML cannot hold is written as _xHHHH_, and so is an underscore that looks like such.
void append_escaped(std::string& out, std::string_view text) {
  for (size_t i = 0; i < text.size(); ++i) {
    const auto c = static_cast<unsigned char>(text[i]);
    const std::string_view rest = text.substr(i);
    if (c == '&' || c == '<' || c == '>' || c == '\r') {
      out += fmt::format("&#{};", c);
    } else if ((c < ' ' && c != '\n' && c != '\t') ||
               (c == '_' && rest.size() > 6 && rest[1] == 'x' && rest[6] == '_')) {
      out += fmt::format("_x{:04X}_", c);
    } else if (c == 0xEF && (rest.starts_with("\ufffe") || rest.starts_with("\uffff"))) {
      out += rest.starts_with("\ufffe") ? "_xFFFE_" : "_xFFFF_";
      i += 2;
    } else {
      out += text[i];
    }
  }
}

/// Everything of a cell's element after its reference.
void append_cell(std::string& out, const Cell& cell) {
  constexpr size_t exact_digits = 15;
  const std::string& text = cell.text;
  const bool is_day = text.size() == 10;
  if (cell.kind == Kind::real || (cell.kind == Kind::integer && text.size() <= exact_digits)) {
    out += fmt::format("><v>{}</v></c>", text);
  } else if (cell.kind == Kind::boolean) {
    out += fmt::format(R"( t="b"><v>{:d}</v></c>)", text == "true");
  } else if (cell.kind == Kind::date && (is_day || text.size() == 19) && text >= "1901" &&
             text.find_first_not_of("0123456789-: T") == text.npos) {
    std::string iso = text;
    std::ranges::replace(iso, ' ', 'T');
    out += fmt::format(R"( t="d" s="{}"><v>{}</v></c>)", is_day ? 1 : 2, iso);
  } else {
    append_escaped(out += R"( t="inlineStr"><is><t xml:space="preserve">)", text);
    out += "</t></is></c>";
  }
}

class XlsxWriter : public TableWriter {
 public:
  XlsxWriter(const std::filesystem::path& file, const std::vector<Column>& columns)
      : file_(file), sheet_(file), sink_(sheet_.path(), false) {
    sink_.write("<worksheet " MAIN "><cols>");
    for (size_t i = 0; i < columns.size(); ++i) {
      letters_.push_back(column_letters(i));
      sink_.write(fmt::format(R"(<col min="{0}" max="{0}" width="{1}" customWidth="1"/>)", i + 1,
                              std::clamp<size_t>(columns[i].profile.longest + 2, 12, 80)));
    }
    sink_.write("</cols><sheetData>");
    XlsxWriter::write(header_row(columns));
  }

  void write(const Row& row) override {
    const std::string number = std::to_string(++rows_);
    std::string xml = "<row r=\"" + number + "\">";
    for (size_t i = 0; i < row.cells.size(); ++i) {
      if (row.cells[i].text.empty()) continue;
      (((xml += "<c r=\"") += letters_[i]) += number) += '"';
      append_cell(xml, row.cells[i]);
    }
    sink_.write(xml += "</row>");
  }

  std::vector<std::string> finish() override {
    sink_.write("</sheetData></worksheet>");
    sink_.close();
    std::unique_ptr<zip_t, void (*)(zip_t*)> archive(
        zip_open(file_.path().c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr), zip_discard);
    zip_t* zip = archive.get();
    const auto check = [&](bool succeeded) {
      if (!succeeded) throw Error("Writing xlsx failed: {}.", zip ? zip_strerror(zip) : "no file");
    };
    check(zip != nullptr);
    const auto add = [&](const char* name, zip_source_t* source) {
      constexpr int level = 3;
      const auto index = zip_file_add(zip, name, source, 0);
      check(index >= 0 && zip_set_file_compression(zip, index, ZIP_CM_DEFLATE, level) == 0);
    };
    for (const auto& [name, xml] : fixed_parts) {
      add(name, zip_source_buffer(zip, xml.data(), xml.size(), 0));
    }
    add(sheet_part, zip_source_file(zip, sheet_.path().c_str(), 0, ZIP_LENGTH_TO_END));
    check(zip_close(zip) == 0);
    std::ignore = archive.release();
    file_.commit();
    return {};
  }

 private:
  PendingFile file_;
  /// The sheet's XML until it is zipped. Never committed.
  PendingFile sheet_;
  ByteSink sink_;
  std::vector<std::string> letters_;
  size_t rows_ = 0;
};

}  // namespace

std::unique_ptr<TableWriter> create_xlsx(const std::filesystem::path& file,
                                         const std::vector<Column>& columns, size_t rows) {
  const auto refuse_over = [&](size_t count, size_t most, std::string_view what) {
    if (count <= most) return;
    throw UsageError("{}: xlsx holds {} {} at most, not {}. Write .csv or .parquet instead.",
                     file.string(), most, what, count);
  };
  refuse_over(rows, max_sheet_rows, "rows");
  refuse_over(columns.size(), max_columns, "columns");
  for (const Column& column : columns) {
    refuse_over(column.profile.longest, max_cell_length, "characters in a cell");
  }
  return std::make_unique<XlsxWriter>(file, columns);
}

}  // namespace leanwatt::data
