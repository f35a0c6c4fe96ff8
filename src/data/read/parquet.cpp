#include <arrow/array.h>
#include <arrow/extension_type.h>
#include <arrow/memory_pool.h>
#include <arrow/record_batch.h>
#include <arrow/scalar.h>
#include <arrow/util/base64.h>
#include <parquet/arrow/reader.h>
#include <parquet/metadata.h>
#include <parquet/properties.h>
#include <parquet/size_statistics.h>

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/limits.h"
#include "data/read/formats.h"
#include "data/read/limits.h"
#include "data/read/survey.h"
#include "data/unicode.h"
#include "data/write/json_text.h"

namespace leanwatt::data {
namespace {

Cell cell_of(const arrow::Array& array, int64_t index);

template <typename Array>
const Array& as(const arrow::Array& array) {
  return static_cast<const Array&>(array);
}

Cell bytes_cell(std::string_view bytes) {
  return {is_utf8(bytes) ? std::string(bytes) : arrow::util::base64_encode(bytes), Kind::text};
}

Cell real_cell(auto value) {
  if (std::isnan(value)) return {};
  return {fmt::format("{}", value), std::isfinite(value) ? Kind::real : Kind::text};
}

Cell list_cell(const auto& lists, int64_t index) {
  std::string json = "[";
  for (int64_t i = 0; i < lists.value_length(index); ++i) {
    if (i > 0) json += ", ";
    append_json(json, cell_of(*lists.values(), lists.value_offset(index) + i));
  }
  return {json + ']', Kind::json};
}

Cell struct_cell(const arrow::StructArray& structs, int64_t index) {
  std::string json = "{";
  for (int i = 0; i < structs.num_fields(); ++i) {
    if (i > 0) json += ", ";
    append_json(json, {structs.type()->field(i)->name(), Kind::text});
    append_json(json += ": ", cell_of(*structs.field(i), index));
  }
  return {json + '}', Kind::json};
}

Cell other_cell(const arrow::Array& array, int64_t index) {
  std::string text = array.GetScalar(index).ValueOrDie()->ToString();
  const auto type = array.type_id();
  if (arrow::is_integer(type) || arrow::is_decimal(type)) return number_cell(text);
  const bool is_date = type == arrow::Type::DATE32 || type == arrow::Type::TIMESTAMP;
  return {std::move(text), is_date ? Kind::date : Kind::text};
}

Cell cell_of(const arrow::Array& array, int64_t index) {
  using namespace arrow;
  if (array.IsNull(index)) return {};
  switch (array.type_id()) {
    case Type::STRING:
    case Type::BINARY:
      return bytes_cell(as<BinaryArray>(array).GetView(index));
    case Type::LARGE_STRING:
    case Type::LARGE_BINARY:
      return bytes_cell(as<LargeBinaryArray>(array).GetView(index));
    case Type::STRING_VIEW:
    case Type::BINARY_VIEW:
      return bytes_cell(as<BinaryViewArray>(array).GetView(index));
    case Type::FIXED_SIZE_BINARY:
      return bytes_cell(as<FixedSizeBinaryArray>(array).GetView(index));
    case Type::BOOL:
      return {as<BooleanArray>(array).Value(index) ? "true" : "false", Kind::boolean};
    case Type::INT64:
      return {std::to_string(as<Int64Array>(array).Value(index)), Kind::integer};
    case Type::FLOAT:
      return real_cell(as<FloatArray>(array).Value(index));
    case Type::DOUBLE:
      return real_cell(as<DoubleArray>(array).Value(index));
    case Type::DICTIONARY:
      return cell_of(*as<DictionaryArray>(array).dictionary(),
                     as<DictionaryArray>(array).GetValueIndex(index));
    case Type::EXTENSION:
      return cell_of(*as<ExtensionArray>(array).storage(), index);
    case Type::LIST:
    case Type::MAP:
      return list_cell(as<ListArray>(array), index);
    case Type::LARGE_LIST:
      return list_cell(as<LargeListArray>(array), index);
    case Type::FIXED_SIZE_LIST:
      return list_cell(as<FixedSizeListArray>(array), index);
    case Type::STRUCT:
      return struct_cell(as<StructArray>(array), index);
    default:
      return other_cell(array, index);
  }
}

/// What a group of rows unpacks to by its own account, with a byte for each value.
double stated_bytes(const parquet::RowGroupMetaData& group) {
  double bytes = 0;
  for (int i = 0; i < group.num_columns(); ++i) {
    const auto chunk = group.ColumnChunk(i);
    const auto sizes = chunk->size_statistics();
    const int64_t texts = sizes ? sizes->unencoded_byte_array_data_bytes.value_or(0) : 0;
    bytes += static_cast<double>(std::max(texts, chunk->total_uncompressed_size())) +
             static_cast<double>(chunk->num_values());
  }
  return bytes;
}

/// How many rows to unpack at once. Refuses a file that says that it is past a limit.
int64_t batch_rows(const std::filesystem::path& file, const parquet::FileMetaData& facts) {
  double all = 0;
  double longest_row = 1;
  for (int i = 0; i < facts.num_row_groups(); ++i) {
    const auto group = facts.RowGroup(i);
    const double bytes = stated_bytes(*group);
    all += bytes;
    longest_row = std::max(longest_row, bytes / std::max<double>(group->num_rows(), 1));
  }
  if (all > static_cast<double>(max_unpacked_bytes(file))) refuse_unpacked(file.string());
  return std::lround(std::clamp(max_row_bytes / longest_row, 1.0, 512.0));
}

void check_type(const arrow::DataType& type, size_t depth, const std::string& what) {
  for (const auto& field : type.fields()) {
    check_nesting(depth + 1, what);
    check_type(*field->type(), depth + 1, what);
  }
}

class ParquetRows : public RowSource {
 public:
  explicit ParquetRows(const std::filesystem::path& file) : name_(file.string()) {
    // Page by page, so that memory does not grow with the size of a row group.
    static arrow::CappedMemoryPool pool(arrow::default_memory_pool(), most_held);
    parquet::ReaderProperties pages(&pool);
    pages.enable_buffered_stream();
    parquet::ArrowReaderProperties batches;
    batches.set_pre_buffer(false);
    parquet::arrow::FileReaderBuilder builder;
    check(builder.OpenFile(name_, false, pages));
    try {
      batches.set_batch_size(batch_rows(file, *builder.raw_reader()->metadata()));
    } catch (const parquet::ParquetException& error) {
      check(arrow::Status::Invalid(error.what()));
    }
    check(builder.memory_pool(&pool)->properties(batches)->Build(&file_));
    std::shared_ptr<arrow::Schema> schema;
    check(file_->GetSchema(&schema));
    if (std::cmp_greater(schema->num_fields(), max_columns)) {
      throw UsageError("{}: a table may have {} columns at most. Leave some out.", name_,
                       max_columns);
    }
    for (const auto& field : schema->fields()) {
      check_type(*field->type(), 0,
                 fmt::format("{}: the column {}", name_, excerpt(field->name())));
    }
    check(file_->GetRecordBatchReader().Value(&batches_));
  }

  bool next(Row& row) override {
    while (!batch_ || index_ == batch_->num_rows()) {
      check(batches_->ReadNext(&batch_));
      if (!batch_) return false;
      arrays_ = batch_->columns();
      index_ = 0;
    }
    row.cells.resize(arrays_.size());
    for (size_t i = 0; i < arrays_.size(); ++i) row.cells[i] = cell_of(*arrays_[i], index_);
    row.line = ++rows_;
    row.batch = batch_;
    row.index_in_batch = index_++;
    return true;
  }

  [[nodiscard]] std::vector<Column> columns() const override {
    const auto schema = batches_->schema();
    std::vector<Column> all;
    for (const auto& field : schema->fields()) {
      all.push_back({.name = field->name(), .stored = field});
    }
    return all;
  }

 private:
  /// For files that do not say, or misstate, what they unpack to.
  static constexpr int64_t most_held = int64_t{4} << 30U;

  void check(const arrow::Status& status) const {
    if (status.IsOutOfMemory()) {
      throw UsageError(
          "{} needs more than {} GiB of memory at once, or more than there is. Save it "
          "in smaller row groups.",
          name_, most_held >> 30U);
    }
    if (!status.ok()) {
      throw UsageError("{} is damaged or cut short ({}). Copy or save it again.", name_,
                       status.message());
    }
  }

  std::string name_;
  std::unique_ptr<parquet::arrow::FileReader> file_;
  std::unique_ptr<arrow::RecordBatchReader> batches_;
  std::shared_ptr<arrow::RecordBatch> batch_;
  arrow::ArrayVector arrays_;
  int64_t index_ = 0;
  size_t rows_ = 0;
};

}  // namespace

Table open_parquet(const std::filesystem::path& file) {
  return survey(file, "Parquet", [file] { return std::make_unique<ParquetRows>(file); });
}

}  // namespace leanwatt::data
