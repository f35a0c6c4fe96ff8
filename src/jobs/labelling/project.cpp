#include "jobs/labelling/project.h"

#include "core/digest.h"
#include "core/error.h"
#include "core/text.h"
#include "data/unicode.h"
#include "jobs/modelling/families.h"
#include "models/hub/hub.h"

namespace leanwatt::jobs::labelling {
namespace {

namespace fs = std::filesystem;

/// The file's path from the folder that holds the ledger's, so that the two can move together.
std::string name_of(const Options& options) {
  if (options.name) return checked_name(*options.name, "a labelling");
  const fs::path file = fs::weakly_canonical(fs::absolute(options.data));
  const fs::path home = fs::weakly_canonical(ledger_folder(options.meter) / "..");
  const fs::path within = file.lexically_relative(home);
  return within.empty() || *within.begin() == ".." ? file : within;
}

/// For its runs, whose names go into reports. A hash stands for the folders.
std::string public_name(const Options& options) {
  const fs::path name = name_of(options);
  if (options.name || !name.has_parent_path()) return name;
  return fmt::format("{} ({:.6})", name.filename().string(), format_id(digest(name.native())));
}

ClassList with_typed(ClassList classes, std::span<const std::string> lists) {
  ClassList typed;
  for (const std::string& list : lists) {
    for (const std::string_view piece : split(list, ',')) {
      if (data::strip(piece).empty()) continue;
      const std::string name = checked_name(piece, "a class");
      if (typed.find(name)) {
        throw UsageError("--classes has {} twice, letter case aside. Name each class once.",
                         data::excerpt(name));
      }
      typed.admit(name);
      // The same command again brings back no class that was renamed or removed on the page.
      if (!classes.find(name)) classes.admit(name);
    }
  }
  return classes;
}

std::string chosen_model(const Options& options, const Corpus& corpus,
                         std::vector<std::string>& notes) {
  if (!options.model) {
    constexpr size_t most_sampled = 2000;
    const size_t sampled = std::min(corpus.size(), most_sampled);
    std::vector<std::string> sample;
    sample.reserve(sampled);
    for (size_t i = 0; i < sampled; ++i) sample.push_back(corpus[i * corpus.size() / sampled].text);
    std::string model = encoder_for(sample);
    notes.push_back(default_encoder_note(model));
    return model;
  }
  const Family family = family_of(*options.model);
  if (family == Family::efficientnet) {
    throw UsageError("--model {} classifies images. Name an encoder, or {}.", *options.model,
                     bilstm_name);
  }
  // A mistyped name is found now, and not after an afternoon's work.
  if (family == Family::encoder)
    std::ignore = models::ModelFiles(*options.model).require("config.json");
  return *options.model;
}

}  // namespace

Project::Project(Options options)
    : options_(std::move(options)),
      name_(public_name(options_)),
      claim_(ledger_folder(options_.meter), name_of(options_)),
      meter_(name_, "label", options_.meter, {.with_start_up = true}),
      archive_(ledger_folder(options_.meter), name_of(options_), options_.recipe.seed),
      earlier_(archive_.earlier_cost(name_, meter_.id())),
      starting_classes_(with_typed(archive_.classes(), options_.classes)),
      corpus_(options_, starting_classes_, notes_),
      labels_(replayed()),
      audit_(corpus_, labels_.book, seed()),
      model_(chosen_model(options_, corpus_, notes_)) {}

Labels Project::replayed() {
  Labels labels{std::move(starting_classes_), Book(corpus_)};
  archive_.replay(corpus_, labels.classes, labels.book, notes_);
  return labels;
}

void Project::record(std::vector<Entry> entries) {
  archive_.store(labels_.classes, entries, corpus_);
  for (const Entry& entry : entries) labels_.book.apply(entry);
}

void Project::set_classes(ClassList classes) {
  archive_.store(classes, {}, corpus_);
  labels_.classes = std::move(classes);
}

Bill Project::cost() {
  Bill total = meter_.read();
  total += earlier_;
  return total;
}

}  // namespace leanwatt::jobs::labelling
