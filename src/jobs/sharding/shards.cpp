#include "jobs/sharding/shards.h"

#include <algorithm>
#include <fstream>

#include "core/error.h"
#include "core/programs.h"
#include "data/write/output.h"
#include "jobs/modelling/chunks.h"
#include "jobs/tuning/remote/remote_command.h"
#include "jobs/tuning/remote/remote_executor.h"
#include "models/encoder/encoder.h"

namespace leanwatt::jobs {
namespace {

namespace fs = std::filesystem;

/// A chunk is some seconds of work, and each shard loads the model anew.
constexpr size_t rows_for_each_chunk_of_a_shard = 100'000;
constexpr size_t most_chunks = 8;

/// Gives back the vectors that the cluster made, to calls with the data set's chunks in order.
class Shards final : public models::Embedder {
 public:
  Shards(const data::Dataset& dataset, const fs::path& out, Watcher& watcher)
      : scratch_(fs::path(out) += "-shards"), folders_(scratch_.path()) {
    const size_t size =
        std::clamp<size_t>(dataset.size() / rows_for_each_chunk_of_a_shard, 1, most_chunks);
    size_t chunks = 0;
    each_chunk(dataset, 0, watcher, [&](Chunk& chunk) {
      if (chunk.examples.texts.empty()) return;
      if (chunks++ % size == 0) texts_.push_back(0);
      texts_.back() += chunk.examples.texts.size();
      append_bytes(folders_.open(count() - 1) / "texts",
                   Json::binary(Json::to_msgpack(chunk.examples.texts)));
    });
    if (texts_.empty()) throw UsageError("{} has no text to embed.", dataset.path().string());
  }

  void run(RemoteExecutor::Setup setup, Meter& meter, Watcher& watcher) {
    setup.cluster.useful_workers = count();
    setup.logs = scratch_.path() / "logs";
    RemoteExecutor executor(std::move(setup), folders_, meter);
    const auto start = [&](int shard) { executor.start({{shard, {0}, 1, 2}, 2}); };
    const auto wind_up = [&] {
      for (int shard = 0; shard < count(); ++shard) executor.stop(shard);
      executor.close();
    };
    try {
      for (int started = 0, done = 0; done < count();) {
        while (started < count() && executor.vacancies() > 0) start(started++);
        for (const Event& event : executor.wait()) {
          done += event.kind == Event::Kind::finished ? 1 : 0;
          if (event.kind == Event::Kind::lost) start(event.trial);
          if (event.kind != Event::Kind::failed) continue;
          throw Error("a shard {}", event.reason.substr(0, event.reason.rfind("\nIts log is")));
        }
        watcher.progress("shards", static_cast<double>(done) / count());
      }
    } catch (...) {
      wind_up();
      throw;
    }
    wind_up();
    width_ = fs::file_size(folders_.folder(0) / "vectors") / sizeof(float) / texts_[0];
  }

  [[nodiscard]] size_t dimensions() const override { return width_; }

  std::vector<float> embed(std::span<const std::string> texts) override {
    if (!vectors_.is_open() || vectors_.peek() == EOF) {
      folders_.remove(next_ - 1);
      vectors_ = std::ifstream(folders_.folder(next_++) / "vectors", std::ios::binary);
    }
    std::vector<float> rows(texts.size() * width_);
    if (vectors_.read(reinterpret_cast<char*>(rows.data()), std::span(rows).size_bytes())) {
      return rows;
    }
    throw Error("the shards' vectors do not fit the texts. Has every node the same model?");
  }

 private:
  [[nodiscard]] int count() const { return static_cast<int>(texts_.size()); }

  Draft scratch_;
  Checkpoints folders_;
  /// How many each shard has.
  std::vector<size_t> texts_;
  size_t width_ = 0;
  std::ifstream vectors_;
  int next_ = 0;
};

}  // namespace

Embedded embed_on(Cluster cluster, const ApplyOptions& options, const MeterSettings& settings,
                  Meter& meter, Watcher& watcher) {
  constexpr std::array devices{"auto", "cpu", "cuda"};
  CommandStudy shard{
      .command = {heavy_executable(), "shard", "{checkpoint}", "--model", options.model},
      .params = {
          fmt::format("device={}", devices.at(std::to_underlying(options.precision.device)))}};
  if (options.precision.full_precision) shard.command.emplace_back("--full-precision");
  cluster.files = files_named({&options.model, 1}, ledger_folder(settings));
  check(cluster);
  return embed(options, watcher, [&](const data::Dataset& dataset) {
    watcher.progress("starting", 0);
    fs::create_directories(fs::absolute(options.out).parent_path());
    auto shards = std::make_unique<Shards>(dataset, options.out, watcher);
    shards->run({.cluster = cluster,
                 .command = describe_command(shard, tune::Pausing::free),
                 .settings = settings,
                 .note = [&](const std::string& message) { watcher.note(message); }},
                meter, watcher);
    return shards;
  });
}

void embed_shard(const fs::path& folder, const std::string& model,
                 const models::PredictOptions& precision) {
  const auto embedder = models::load_embedder(model, precision);
  data::ByteSink vectors(folder / "vectors", false);
  size_t count = 0;
  for (std::ifstream chunks(folder / "texts", std::ios::binary); chunks.peek() != EOF;) {
    const std::vector<std::string> texts = Json::from_msgpack(chunks, false);
    const std::vector<float> rows = embedder->embed(texts);
    vectors.write({reinterpret_cast<const char*>(rows.data()), std::span(rows).size_bytes()});
    count += texts.size();
  }
  vectors.close();
  fs::remove(folder / "texts");
  fmt::println("leanwatt: epoch=2 texts={}", count);
}

}  // namespace leanwatt::jobs
