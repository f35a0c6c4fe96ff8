#include <arrow/array/builder_binary.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/io/file.h>
#include <arrow/record_batch.h>
#include <parquet/arrow/writer.h>

#include "core/error.h"
#include "core/text.h"
#include "data/write/formats.h"
#include "data/write/output.h"

namespace leanwatt::data {
namespace {

void check(const arrow::Status& status) {
  if (!status.ok()) throw Error("Writing Parquet failed: {}.", status.ToString());
}

template <typename T>
T checked(arrow::Result<T> result) {
  check(result.status());
  return std::move(result).ValueUnsafe();
}

std::shared_ptr<arrow::DataType> type_of(Kind kind) {
  if (kind == Kind::integer) return arrow::int64();
  if (kind == Kind::real) return arrow::float64();
  return kind == Kind::boolean ? arrow::boolean() : arrow::utf8();
}

arrow::Status append(arrow::ArrayBuilder& builder, Kind kind, const Cell& cell) {
  if (cell.kind == Kind::null) return builder.AppendNull();
  switch (kind) {
    case Kind::integer:
      return static_cast<arrow::Int64Builder&>(builder).Append(std::stoll(cell.text));
    case Kind::real:
      return static_cast<arrow::DoubleBuilder&>(builder).AppendOrNull(parse_number(cell.text));
    case Kind::boolean:
      return static_cast<arrow::BooleanBuilder&>(builder).Append(cell.text == "true");
    default:
      return static_cast<arrow::StringBuilder&>(builder).Append(cell.text);
  }
}

/// Columns that came from Parquet are taken over from their batches, with their types. The others
/// are built from cells. Rows gather in a run for as long as they follow each other in one batch.
class ParquetWriter : public TableWriter {
 public:
  ParquetWriter(const std::filesystem::path& file, const std::vector<Column>& columns)
      : file_(file), stream_(checked(arrow::io::FileOutputStream::Open(file_.path().string()))) {
    arrow::FieldVector fields;
    for (const Column& column : columns) {
      fields.push_back(column.stored ? column.stored->WithName(column.name)
                                     : arrow::field(column.name, type_of(column.kind)));
      builders_.push_back(column.stored ? nullptr
                                        : checked(arrow::MakeBuilder(fields.back()->type())));
      kinds_.push_back(column.kind);
    }
    schema_ = arrow::schema(std::move(fields));
    writer_ = checked(parquet::arrow::FileWriter::Open(
        *schema_, arrow::default_memory_pool(), stream_,
        parquet::WriterProperties::Builder().compression(arrow::Compression::SNAPPY)->build(),
        parquet::ArrowWriterProperties::Builder().store_schema()->build()));
  }

  void write(const Row& row) override {
    const bool goes_on = row.batch == batch_ && (!batch_ || row.index_in_batch == first_ + run_);
    if (!goes_on || run_ == longest_run || group_bytes_ > group_size) flush();
    if (run_++ == 0) {
      batch_ = row.batch;
      first_ = row.index_in_batch;
    }
    for (size_t i = 0; i < builders_.size(); ++i) {
      if (builders_[i]) check(append(*builders_[i], kinds_[i], row.cells[i]));
    }
    for (const Cell& cell : row.cells) group_bytes_ += cell.text.size() + sizeof(double);
  }

  std::vector<std::string> finish() override {
    flush();
    check(writer_->Close());
    check(stream_->Close());
    file_.commit();
    return {};
  }

 private:
  static constexpr int64_t longest_run = 4096;
  static constexpr size_t group_size = 32 << 20;

  void flush() {
    if (run_ == 0) return;
    arrow::ArrayVector arrays;
    arrays.reserve(schema_->num_fields());
    for (int i = 0; i < schema_->num_fields(); ++i) {
      arrays.push_back(builders_[i] ? checked(builders_[i]->Finish())
                                    : batch_->column(i)->Slice(first_, run_));
    }
    if (std::exchange(group_is_full_, false)) check(writer_->NewBufferedRowGroup());
    check(writer_->WriteRecordBatch(*arrow::RecordBatch::Make(schema_, run_, std::move(arrays))));
    run_ = 0;
    group_is_full_ = group_bytes_ > group_size;
    if (group_is_full_) group_bytes_ = 0;
  }

  PendingFile file_;
  std::shared_ptr<arrow::io::FileOutputStream> stream_;
  std::shared_ptr<arrow::Schema> schema_;
  std::unique_ptr<parquet::arrow::FileWriter> writer_;
  /// Null for a column that is taken over.
  std::vector<std::unique_ptr<arrow::ArrayBuilder>> builders_;
  std::vector<Kind> kinds_;
  std::shared_ptr<arrow::RecordBatch> batch_;
  int64_t first_ = 0;
  int64_t run_ = 0;
  size_t group_bytes_ = 0;
  bool group_is_full_ = false;
};

}  // namespace

std::unique_ptr<TableWriter> create_parquet(const std::filesystem::path& file,
                                            const std::vector<Column>& columns) {
  return std::make_unique<ParquetWriter>(file, columns);
}

}  // namespace leanwatt::data
