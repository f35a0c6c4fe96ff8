#include "data/read/text_file.h"

#include <unicode/ucnv.h>
#include <zlib-ng.h>

#include <algorithm>
#include <array>

#include "core/error.h"
#include "data/read/limits.h"
#include "data/row.h"

namespace leanwatt::data {
namespace {

using Converter = std::unique_ptr<UConverter, void (*)(UConverter*)>;
using GzipFile = std::unique_ptr<gzFile_s, int (*)(gzFile)>;

Converter open_converter(const std::string& encoding) {
  UErrorCode status = U_ZERO_ERROR;
  Converter converter(ucnv_open(encoding.c_str(), &status), ucnv_close);
  ucnv_setToUCallBack(converter.get(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  if (U_FAILURE(status) != 0) {
    throw UsageError("--encoding {}: that is no known encoding. Try cp1252, latin1 or utf-16le.",
                     encoding);
  }
  return converter;
}

bool ends_lines_as_old_mac(std::string_view text) {
  size_t lone = 0;
  for (size_t i = 0; i + 1 < text.size(); ++i) {
    lone += text[i] == '\r' && text[i + 1] != '\n' && text[i + 1] != '\r';
  }
  return std::cmp_greater(lone, std::ranges::count(text, '\n'));
}

}  // namespace

class TextFile::Decoder {
 public:
  Decoder(const std::string& name, const std::optional<std::string>& said)
      : name_(name), file_(zng_gzopen(name.c_str(), "rbe"), zng_gzclose) {
    if (!file_) throw UsageError("{} cannot be read.", name);
    refill();
    UErrorCode status = U_ZERO_ERROR;
    int32_t mark = 0;
    const char* marked = ucnv_detectUnicodeSignature(next_, end_ - next_, &mark, &status);
    const bool is_marked = marked != nullptr && *next_ != '+';  // "+/v8" is text, not UTF-7
    if (is_marked) next_ += mark;
    encoding = is_marked ? marked : said.value_or("UTF-8");
    from_ = open_converter(encoding);
  }

  /// The next text, up to any bytes that are not of the encoding.
  std::string_view decode() {
    char* out = text_.data();
    while (out == text_.data() && !finished_ && !failed) {
      if (next_ == end_) refill();
      const bool last = next_ == end_;
      UErrorCode status = U_ZERO_ERROR;
      ucnv_convertEx(to_.get(), from_.get(), &out, text_.end(), &next_, end_, pivot_.begin(),
                     &pivot_from_, &pivot_to_, pivot_.end(), 0, static_cast<UBool>(last), &status);
      finished_ = last;
      failed = U_FAILURE(status) != 0;
    }
    return {text_.data(), out};
  }

  std::string encoding;
  bool failed = false;

 private:
  static constexpr size_t block = 1 << 16;
  static constexpr size_t slack = 1 << 20;

  void refill() {
    const int size = zng_gzread(file_.get(), bytes_.data(), block);
    int code = Z_OK;
    zng_gzerror(file_.get(), &code);
    if (code != Z_OK) {
      throw UsageError("{} is damaged or cut short. Copy or download it again.", name_);
    }
    next_ = bytes_.data();
    end_ = next_ + size;
    unpacked_ += size;
    if (unpacked_ > harmless_) check_packing();
  }

  /// Unpacking is far quicker than reading rows, so a file that is packed tightly so far is
  /// measured once, ahead of them.
  void check_packing() {
    harmless_ = slack + max_packing * zng_gzoffset(file_.get());
    if (unpacked_ <= harmless_) return;
    harmless_ = SIZE_MAX;
    const GzipFile ahead(zng_gzopen(name_.c_str(), "rbe"), zng_gzclose);
    zng_gzseek(ahead.get(), static_cast<z_off64_t>(max_unpacked_bytes(name_)), SEEK_SET);
    if (char byte = 0; zng_gzread(ahead.get(), &byte, 1) == 1) refuse_unpacked(name_);
  }

  std::string name_;
  GzipFile file_;
  size_t unpacked_ = 0;
  /// How much may be unpacked before its packing is checked.
  size_t harmless_ = slack;
  Converter from_{nullptr, ucnv_close};
  Converter to_ = open_converter("UTF-8");
  std::array<char, block> bytes_;
  std::array<char, 8 * block> text_;  // more than a block of any encoding needs
  std::array<UChar, 1024> pivot_;
  UChar* pivot_from_ = pivot_.data();
  UChar* pivot_to_ = pivot_.data();
  const char* next_ = nullptr;
  const char* end_ = nullptr;
  bool finished_ = false;
};

TextFile::TextFile(const std::filesystem::path& file, const std::optional<std::string>& encoding)
    : name_(file.string()), decoder_(std::make_unique<Decoder>(name_, encoding)) {}

TextFile::~TextFile() = default;

std::string_view TextFile::next_chunk() {
  const std::string_view text = decoder_->decode();
  if (!old_mac_) {
    old_mac_ = ends_lines_as_old_mac(text);
    if (std::ranges::count(text, '\0') * 8 > std::ssize(text)) {
      throw UsageError(
          "{}, line 1: this is not {} text. If it is UTF-16, add --encoding utf-16le; if it is no "
          "text at all, save it as CSV, xlsx or Parquet.",
          name_, decoder_->encoding);
    }
  }
  const char line_end = *old_mac_ ? '\r' : '\n';
  for (size_t at = text.find(line_end); at != text.npos; at = text.find(line_end, at + 1)) {
    ++lines_decoded_;
  }
  if (decoder_->failed) {
    throw UsageError(
        "{}, line {}: this is not {} text. Name the file's encoding with --encoding: cp1252 for "
        "Excel on Windows.",
        name_, lines_decoded_ + 1, decoder_->encoding);
  }
  return text;
}

size_t TextFile::find_line_end(size_t from) const {
  if (old_mac_ != true) return buffer_.find('\n', from);
  const size_t at = buffer_.find_first_of("\r\n", from);
  if (at == std::string::npos || buffer_[at] == '\n') return at;
  if (at + 1 == buffer_.size()) return std::string::npos;  // a line feed may yet follow
  return buffer_[at + 1] == '\n' ? at + 1 : at;
}

std::optional<std::string_view> TextFile::next_line() {
  size_t end = find_line_end(position_);
  while (end == std::string::npos) {
    buffer_.erase(0, std::exchange(position_, 0));
    if (buffer_.size() > max_row_bytes) refuse_long_row(name_, line_ + 1);
    const size_t searched = std::max<size_t>(buffer_.size(), 1) - 1;
    const std::string_view chunk = next_chunk();
    if (chunk.empty() && buffer_.empty()) return std::nullopt;
    buffer_ += chunk;
    end = chunk.empty() ? buffer_.size() - 1 : find_line_end(searched);
  }
  const auto whole = std::string_view(buffer_).substr(position_, end + 1 - position_);
  const size_t size = whole.find_last_not_of("\r\n") + 1;
  line_end_ = whole.substr(size);
  position_ = end + 1;
  ++line_;
  return whole.substr(0, size);
}

}  // namespace leanwatt::data
