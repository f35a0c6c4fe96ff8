#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <ranges>

#include "cli/heavy/models/commands.h"
#include "cli/heavy/table_flags.h"
#include "core/error.h"
#include "core/files.h"
#include "data/unicode.h"
#include "jobs/modelling/apply.h"
#include "jobs/modelling/choices.h"
#include "jobs/modelling/families.h"
#include "jobs/sharding/shards.h"

namespace leanwatt::cli {
namespace {

/// What predict and embed share.
class Apply : public Command {
 public:
  int run(const CommonOptions& common) final {
    options_.precision.device = jobs::parse_device(device_);
    const std::string name = name_.value_or(kind_ + ' ' + name_alone(options_.data));
    return run_metered(name, kind_, common, [&](jobs::Meter& meter, Display& display) {
      const Json details = apply(common, meter, display);
      const jobs::Bill bill = meter.stop();
      Json result = to_json(bill);
      result.update(details);
      common.write_json(result);
      display.say(summary(bill));
    });
  }

 protected:
  explicit Apply(std::string kind) : kind_(std::move(kind)) {}

  /// Does the work, shows its result, and gives it as JSON.
  virtual Json apply(const CommonOptions& common, jobs::Meter& meter, Display& display) = 0;

  void declare_shared(Flags& flags, const std::string& data, const std::string& formats) {
    flags.add("data", options_.data, "DATA", data);
    flags.add("--out", options_.out, "FILE", "The file to write: " + formats);
    flags.require("data");
    flags.require("--out");
    flags.add_switch("--full-precision", options_.precision.full_precision,
                     "Encoders: fp32, in place of int8 on the CPU or half precision on a GPU");
    flags.add("--device", device_, "auto|cpu|cuda", "Where to compute (default auto)");
    flags.add("--name", name_, "NAME", "The run's name in the ledger");
    declare_table_flags(flags, options_.table);
  }

  Json show(const jobs::Applied& applied, Display& display) const {
    display.say(fmt::format(
        "Wrote {} to {}{}.", data::counted(applied.rows, "row"), options_.out.string(),
        applied.without_text == 0 ? "" : fmt::format(", {} without a text", applied.without_text)));
    return {{"rows", applied.rows}, {"without_text", applied.without_text}};
  }

  jobs::ApplyOptions options_;

 private:
  std::string kind_;
  std::string device_ = "auto";
  std::optional<std::string> name_;
};

class Predict final : public Apply {
 public:
  Predict() : Apply("predict") {}

  void declare(Flags& flags) override {
    flags.add("model", options_.model, "MODEL",
              "The folder that train wrote, or a classifier's Hugging Face name");
    flags.require("model");
    declare_shared(flags, "A table of texts, or images", ".csv, .tsv, .jsonl, .parquet or .xlsx");
    flags.add_switch("--probabilities", probabilities_, "Add each class's probability as a column");
  }

 private:
  Json apply(const CommonOptions& /*common*/, jobs::Meter& /*meter*/, Display& display) override {
    constexpr size_t most_shown = 20;
    jobs::Predicted predicted = jobs::predict(options_, probabilities_, display);
    Json result = show(predicted, display);
    for (const auto& [name, count] : predicted.counts) result["predictions"][name] = count;
    std::ranges::stable_sort(predicted.counts, std::greater{}, [](auto& c) { return c.second; });
    for (const auto& [name, count] : predicted.counts | std::views::take(most_shown)) {
      display.say(fmt::format("  {}: {}", data::excerpt(name, 60), count));
    }
    if (const auto& scores = predicted.scores) {
      display.say(fmt::format("Against its {}: accuracy {:.4f}, macro F1 {:.4f}.",
                              data::counted(scores->examples(), "label"), scores->accuracy(),
                              scores->macro_f1()));
      result.update(jobs::to_json(*scores));
    }
    return result;
  }

  bool probabilities_ = false;
};

class Embed final : public Apply {
 public:
  Embed() : Apply("embed") {}

  void declare(Flags& flags) override {
    declare_shared(flags, "A table of texts", ".npy, or a table as for predict");
    flags.add("--model", model_, "NAME",
              fmt::format("An encoder's Hugging Face name or folder (default {})",
                          jobs::default_encoder));
    flags.add("--ray", ray_, "ADDRESS", "Share the work out on a Ray cluster: auto or HOST:PORT");
    flags.add("--workers", workers_, "N", "On Ray: shards at once (default as many as fit)");
    flags.add("--cpus-per-worker", cpus_, "X", "On Ray: CPUs for each worker (default 1)");
    flags.add("--gpus-per-worker", gpus_, "X", "On Ray: GPUs for each worker (default 0)");
  }

 private:
  Json apply(const CommonOptions& common, jobs::Meter& meter, Display& display) override {
    if (!ray_ && (workers_ || cpus_ || gpus_)) {
      throw UsageError("--workers, --cpus-per-worker and --gpus-per-worker are for --ray.");
    }
    if (!model_) display.note(jobs::default_encoder_note());
    options_.model = model_.value_or(std::string(jobs::default_encoder));
    jobs::Cluster cluster{ray_.value_or(""), workers_};
    cluster.cpus = cpus_.value_or(cluster.cpus);
    cluster.gpus = gpus_.value_or(cluster.gpus);
    const jobs::Embedded embedded =
        ray_ ? jobs::embed_on(cluster, options_, common.meter, meter, display)
             : jobs::embed(options_, display);
    Json result = show(embedded, display);
    result["dimensions"] = embedded.dimensions;
    return result;
  }

  std::optional<std::string> model_;
  std::optional<std::string> ray_;
  std::optional<int> workers_;
  std::optional<double> cpus_;
  std::optional<double> gpus_;
};

/// What a worker of `embed --ray` runs.
class Shard final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.add("folder", folder_, "FOLDER", "The shard");
    flags.add("--model", model_, "NAME", "The encoder");
    flags.add("--device", device_, "auto|cpu|cuda", "Where to compute");
    flags.add_switch("--full-precision", precision_.full_precision, "As for embed");
  }

  int run(const CommonOptions& /*common*/) override {
    precision_.device = jobs::parse_device(device_);
    jobs::embed_shard(folder_, model_, precision_);
    return 0;
  }

 private:
  std::filesystem::path folder_;
  std::string model_;
  std::string device_;
  models::PredictOptions precision_;
};

}  // namespace

std::unique_ptr<Command> predict_command() { return std::make_unique<Predict>(); }
std::unique_ptr<Command> embed_command() { return std::make_unique<Embed>(); }
std::unique_ptr<Command> shard_command() { return std::make_unique<Shard>(); }

}  // namespace leanwatt::cli
