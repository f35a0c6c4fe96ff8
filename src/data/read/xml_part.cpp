#include "data/read/xml_part.h"

#include <expat.h>
#include <zip.h>

#include <utility>

#include "core/error.h"
#include "core/limits.h"
#include "data/read/limits.h"

namespace leanwatt::data {
namespace {

std::string_view local(std::string_view name) { return name.substr(name.find(':') + 1); }

}  // namespace

Archive::Archive(const std::filesystem::path& file) : name(file.string()) {
  zip_t* opened = zip_open(file.c_str(), ZIP_RDONLY, nullptr);
  if (opened == nullptr) fail();
  handle.reset(opened, zip_discard);
  size_t left = max_unpacked_bytes(file);
  for (zip_int64_t index = 0; index < zip_get_num_entries(opened, 0); ++index) {
    zip_stat_t facts;
    if (zip_stat_index(opened, index, 0, &facts) != 0) fail();
    if (facts.size > left) refuse_unpacked(name);
    left -= facts.size;
  }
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
    call(part);
  } catch (...) {
    part.thrown_ = std::current_exception();
    XML_StopParser(part.parser_.get(), XML_FALSE);
  }
}

XmlPart::XmlPart(const Archive& archive, const std::string& part, XmlHandlers handlers)
    : archive_(archive),
      handlers_(std::move(handlers)),
      file_(zip_fopen(archive.handle.get(), part.c_str(), ZIP_FL_NOCASE), zip_fclose),
      parser_(XML_ParserCreate(nullptr), XML_ParserFree),
      bytes_left_(archive.size_of(part)) {
  if (!file_) archive.fail();
  XML_Parser parser = parser_.get();
  XML_SetUserData(parser, this);
  XML_SetStartElementHandler(parser, [](void* self, const char* name, const char** attributes) {
    guarded(self, [&](XmlPart& in) {
      check_nesting(++in.depth_, in.archive_.name);
      if (in.handlers_.start) in.handlers_.start({local(name), attributes});
    });
  });
  XML_SetEndElementHandler(parser, [](void* self, const char* name) {
    guarded(self, [&](XmlPart& in) {
      --in.depth_;
      if (in.handlers_.end) in.handlers_.end(local(name));
    });
  });
  // The format forbids these declarations, whose entities could unpack to much more.
  XML_SetStartDoctypeDeclHandler(parser,
                                 [](void* self, const char*, const char*, const char*, int) {
                                   guarded(self, [](XmlPart& in) { in.archive_.fail(); });
                                 });
  if (handlers_.text) {
    XML_SetCharacterDataHandler(parser, [](void* self, const char* text, int size) {
      guarded(self, [&](XmlPart& in) { in.handlers_.text({text, text + size}); });
    });
  }
}

bool XmlPart::advance() {
  XML_Status status = XML_STATUS_OK;
  if (paused_) {
    status = XML_ResumeParser(parser_.get());
  } else if (finished_) {
    return false;
  } else {
    constexpr int piece = 1 << 14;
    void* buffer = XML_GetBuffer(parser_.get(), piece);
    const auto size = buffer == nullptr ? -1 : zip_fread(file_.get(), buffer, piece);
    if (size < 0 || std::cmp_greater(size, bytes_left_)) archive_.fail();
    bytes_left_ -= size;
    finished_ = size == 0;
    status = XML_ParseBuffer(parser_.get(), static_cast<int>(size), finished_ ? 1 : 0);
  }
  if (thrown_) std::rethrow_exception(thrown_);
  if (status == XML_STATUS_ERROR) archive_.fail();
  paused_ = status == XML_STATUS_SUSPENDED;
  return true;
}

void XmlPart::pause() { XML_StopParser(parser_.get(), XML_TRUE); }

void XmlPart::finish() {
  while (advance()) {
  }
}

}  // namespace leanwatt::data
