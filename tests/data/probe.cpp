// Lets the Python tests see every cell and pixel that the readers give.

#include <array>

#include "cli/heavy/table_flags.h"
#include "data/images/image_set.h"
#include "data/write/output.h"
#include "data/write/writer.h"

namespace leanwatt::cli {
namespace {

class Convert : public Command {
 public:
  void declare(Flags& flags) override {
    flags.add("from", from_, "FILE", "");
    flags.add("to", to_, "FILE", "");
    declare_table_flags(flags, options_);
  }

  int run(const CommonOptions& /*common*/) override {
    const data::Table table = data::open_table(from_, options_);
    const auto writer = data::create_table(to_, table.columns, table.rows, table.is_from_excel);
    const auto source = table.read();
    for (data::Row row; source->next(row);) writer->write(row);
    writer->finish();
    return 0;
  }

 private:
  std::filesystem::path from_;
  std::filesystem::path to_;
  data::TableOptions options_;
};

class Pixels : public Command {
 public:
  void declare(Flags& flags) override {
    flags.add("from", from_, "IMAGES", "");
    flags.add("to", to_, "FILE", "");
    flags.add("side", side_, "PIXELS", "");
  }

  int run(const CommonOptions& /*common*/) override {
    const auto set = data::open_images(from_);
    data::ByteSink sink(to_, false);
    std::vector<uint8_t> pixels(3UL * side_ * side_);
    for (size_t i = 0; i < set->entries.size(); ++i) {
      data::select_images(set, {i}, side_)->copy(0, pixels);
      sink.write({reinterpret_cast<const char*>(pixels.data()), pixels.size()});
    }
    sink.close();
    return 0;
  }

 private:
  std::filesystem::path from_;
  std::filesystem::path to_;
  int side_ = 0;
};

template <typename T>
std::unique_ptr<Command> make() {
  return std::make_unique<T>();
}

}  // namespace
}  // namespace leanwatt::cli

int main(int argc, char** argv) {
  using namespace leanwatt::cli;
  const std::array commands = {Entry{"convert", "", make<Convert>, false},
                               Entry{"pixels", "", make<Pixels>, false}};
  return dispatch(commands, argc, argv);
}
