#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

struct zip;
struct zip_file;
struct XML_ParserStruct;

namespace leanwatt::data {

/// A zip file, open for reading. Throws UsageError for one that unpacks to too much.
struct Archive {
  explicit Archive(const std::filesystem::path& file);
  [[nodiscard]] bool has(const std::string& part) const;
  /// Unpacked, in bytes.
  [[nodiscard]] size_t size_of(const std::string& part) const;
  [[noreturn]] void fail() const;

  std::string name;
  std::shared_ptr<zip> handle;
};

/// The start of an XML element. Names are given without their namespace.
struct Element {
  std::string_view name;
  const char** attributes;

  /// Empty if it has none such.
  std::string_view operator[](std::string_view attribute) const;
};

/// Any of these may be left empty, and any may throw.
struct XmlHandlers {
  std::function<void(const Element&)> start;
  std::function<void(std::string_view name)> end;
  std::function<void(std::string_view text)> text;
};

/// One XML file of an archive, parsed piece by piece. Throws UsageError if it is damaged.
class XmlPart {
 public:
  XmlPart(const Archive& archive, const std::string& part, XmlHandlers handlers);
  XmlPart(XmlPart&&) = delete;

  /// Calls the handlers for the next piece. False once all is parsed.
  bool advance();
  void finish();
  /// For a handler: ends the present piece early.
  void pause();

 private:
  static void guarded(void* self, const auto& call);

  Archive archive_;
  XmlHandlers handlers_;
  std::unique_ptr<zip_file, int (*)(zip_file*)> file_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_ParserStruct*)> parser_;
  std::exception_ptr thrown_;
  /// Of the size that the archive states.
  size_t bytes_left_;
  size_t depth_ = 0;
  bool paused_ = false;
  bool finished_ = false;
};

}  // namespace leanwatt::data
