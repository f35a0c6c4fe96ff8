#include "models/weights/safetensors.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include <fstream>

#include "core/error.h"

namespace leanwatt::models {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::ThrowsMessage;

class SafetensorsFile : public testing::Test {
 protected:
  void TearDown() override { fs::remove(path); }

  void write_example() {
    write_safetensors(path,
                      {{"a", {Dtype::u8, {3}, std::as_writable_bytes(std::span(bytes))}},
                       {"b", {Dtype::f32, {1, 2}, std::as_writable_bytes(std::span(floats))}}},
                      {{"note", "kept"}});
  }

  void expect_refusal(const std::string& header, size_t data, const std::string& cause) {
    const uint64_t length = header.size();
    std::ofstream(path) << std::string_view(reinterpret_cast<const char*>(&length), sizeof length)
                        << header << std::string(data, 'x');
    EXPECT_THAT([&] { Safetensors{path}; }, ThrowsMessage<UsageError>(HasSubstr(cause)));
  }

  fs::path path = fs::temp_directory_path() / fmt::format("leanwatt-{}.safetensors", getpid());
  std::vector<uint8_t> bytes{1, 2, 3};
  std::vector<float> floats{0.5F, -2};
};

TEST_F(SafetensorsFile, GivesBackWhatWasWrittenAndAlignsIt) {
  write_example();
  const Safetensors file(path);
  const TensorView& view = file.at("b");
  EXPECT_EQ(view.shape, (std::vector<int64_t>{1, 2}));
  ASSERT_EQ(reinterpret_cast<uintptr_t>(view.bytes.data()) % 64, 0U);
  EXPECT_EQ(reinterpret_cast<const float*>(view.bytes.data())[1], -2);
  EXPECT_EQ(file.at("a").bytes[2], std::byte{3});
  EXPECT_EQ(file.metadata(), (Metadata{{"format", "pt"}, {"note", "kept"}}));
}

TEST_F(SafetensorsFile, ChangingATensorLeavesTheFileUntilItIsWrittenOverItself) {
  write_example();
  const Safetensors file(path);
  file.at("a").bytes[0] = std::byte{9};
  EXPECT_EQ(Safetensors(path).at("a").bytes[0], std::byte{1});
  write_safetensors(path, file.tensors());
  EXPECT_EQ(Safetensors(path).at("a").bytes[0], std::byte{9});
}

TEST_F(SafetensorsFile, IsRefusedWhereverItIsCutShort) {
  write_example();
  for (auto size = fs::file_size(path); size-- > 0;) {
    fs::resize_file(path, size);
    EXPECT_THROW(Safetensors{path}, UsageError) << size;
  }
}

TEST_F(SafetensorsFile, AHeaderThatDoesNotFitItsDataIsRefused) {
  const auto entry = [](const char* name, const char* type, const char* shape, const char* range) {
    return fmt::format(R"("{}":{{"dtype":"{}","shape":[{}],"data_offsets":[{}]}})", name, type,
                       shape, range);
  };
  const std::string sound = entry("a", "F32", "2", "0,8");
  expect_refusal("{" + sound + "}", 9, "bytes after its last tensor");
  expect_refusal("{" + sound + "," + entry("b", "F32", "2", "4,12") + "}", 12, "overlap");
  expect_refusal("{" + entry("a", "F32", "3", "0,8") + "}", 8, "do not fit its shape");
  expect_refusal("{" + entry("a", "F32", "4611686018427387906", "0,8") + "}", 8, "do not fit");
  expect_refusal("{" + entry("a", "F8_E5M2", "8", "0,8") + "}", 8, "unknown type F8_E5M2");
  expect_refusal(R"({"a":1})", 0, "malformed");
}

TEST_F(SafetensorsFile, AGitLfsPointerIsNamed) {
  std::ofstream(path) << "version https://git-lfs.github.com/spec/v1\n";
  EXPECT_THAT([&] { Safetensors{path}; }, ThrowsMessage<UsageError>(HasSubstr("git lfs pull")));
}

}  // namespace
}  // namespace leanwatt::models
