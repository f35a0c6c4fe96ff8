// The XML of a workbook's parts, which are zipped here so that changes to them stay readable.

#include <zip.h>

#include "whole_table.h"

void leanwatt::fuzz::run(Input input) {
  const auto file = save("t.xlsx", "");
  zip_t* archive = zip_open(file.c_str(), ZIP_TRUNCATE, nullptr);
  const auto add = [&](const char* name, std::string_view xml) {
    auto* source = zip_source_buffer(archive, xml.data(), xml.size(), 0);
    zip_set_file_compression(archive, zip_file_add(archive, name, source, 0), ZIP_CM_STORE, 0);
  };
  add("_rels/.rels", "<Relationship Type='officeDocument' Target='book.xml'/>");
  for (const char* name : {"_rels/book.xml.rels", "book.xml", "styles", "strings", "a", "b"}) {
    add(name, input.piece());
  }
  expect(zip_close(archive) == 0, "the workbook is saved");
  read_whole_table(file, {});
}
