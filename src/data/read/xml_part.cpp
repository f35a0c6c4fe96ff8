#include "data/read/xml_part.h"

#include <expat.h>
#include <zip.h>

#include "core/error.h"

namespace leanwatt::data {
namespace {

std::string_view local(std::string_view name) { return name.substr(name.find(':') + 1); }

}  // namespace

Archive::Archive(const std::filesystem::path& file) : name(file.string()) {
  zip_t* opened = zip_open(file.c_str(), ZIP_RDONLY, nullptr);
  if (opened == nullptr) fail();
  handle.reset(opened, zip_discard);
}

bool Archive::has(const std::string& part) const {
  return zip_name_locate(handle.get(), part.c_str(), ZIP_FL_NOCASE) >= 0;
}

size_t Archive::size_of(const std::string& part) const {
  zip_stat_t facts;
  if (zip_stat(handle.get(), part.c_str(), ZIP_FL_NOCASE, &facts) != 0) fail();
  return facts.size;
}

void Archive::fail() const {
  throw UsageError("{} is damaged or cut short. Copy or save it again.", name);
}

std::string_view Element::operator[](std::string_view attribute) const {
  for (const char** pair = attributes; *pair != nullptr; pair += 2) {
    if (local(pair[0]) == attribute) return pair[1];
  }
  return {};
}

/// Exceptions must not pass through the parser, which is C.
void XmlPart::guarded(void* self, const auto& call) {
  auto& part = *static_cast<XmlPart*>(self);
  if (part.thrown_) return;
  try {
    call(part.handlers_);
  } catch (...) {
    part.thrown_ = std::current_exception();
    XML_StopParser(part.parser_.get(), XML_FALSE);
  }
}

XmlPart::XmlPart(const Archive& archive, const std::string& part, XmlHandlers handlers)
    : archive_(archive),
      handlers_(std::move(handlers)),
      file_(zip_fopen(archive.handle.get(), part.c_str(), ZIP_FL_NOCASE), zip_fclose),
      parser_(XML_ParserCreate(nullptr), XML_ParserFree) {
  if (!file_) archive.fail();
  XML_Parser parser = parser_.get();
  XML_SetUserData(parser, this);
  if (handlers_.start) {
    XML_SetStartElementHandler(parser, [](void* self, const char* name, const char** attributes) {
      guarded(self, [&](XmlHandlers& on) { on.start({local(name), attributes}); });
    });
  }
  if (handlers_.end) {
    XML_SetEndElementHandler(parser, [](void* self, const char* name) {
      guarded(self, [&](XmlHandlers& on) { on.end(local(name)); });
    });
  }
  if (handlers_.text) {
    XML_SetCharacterDataHandler(parser, [](void* self, const char* text, int size) {
      guarded(self, [&](XmlHandlers& on) { on.text({text, text + size}); });
    });
  }
}

bool XmlPart::advance() {
  if (finished_) return false;
  constexpr int piece = 1 << 14;
  void* buffer = XML_GetBuffer(parser_.get(), piece);
  const auto size = buffer == nullptr ? -1 : zip_fread(file_.get(), buffer, piece);
  if (size < 0) archive_.fail();
  finished_ = size == 0;
  const auto status = XML_ParseBuffer(parser_.get(), static_cast<int>(size), finished_ ? 1 : 0);
  if (thrown_) std::rethrow_exception(thrown_);
  if (status != XML_STATUS_OK) archive_.fail();
  return true;
}

void XmlPart::finish() {
  while (advance()) {
  }
}

}  // namespace leanwatt::data
