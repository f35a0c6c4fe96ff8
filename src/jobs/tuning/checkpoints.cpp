#include "jobs/tuning/checkpoints.h"

#include <fstream>

#include "core/error.h"
#include "core/files.h"
#include "core/text.h"

namespace leanwatt::jobs {

namespace fs = std::filesystem;

namespace {

constexpr const char* marker = ".leanwatt-epoch";

void write_marker(const fs::path& folder, int epoch) {
  write_file(folder / marker, std::to_string(epoch));
}

}  // namespace

Checkpoints::Checkpoints(fs::path root) : root_(std::move(root)) {
  std::error_code missing;
  for (const auto& entry : fs::directory_iterator(root_, missing)) {
    if (const auto number = parse_number(entry.path().filename().string())) {
      trials_.insert(static_cast<tune::TrialId>(*number));
    }
  }
}

void Checkpoints::prepare(const tune::Job& job) {
  if (job.start == 0) remove(job.trial);
  if (!job.parent) return;
  if (!saved(*job.parent)) {
    throw UsageError(
        "PBT copies one trial's checkpoint to another, but trial {} saved nothing in its "
        "folder. Save the model there after each epoch, and load it from there at the start.",
        *job.parent);
  }
  const fs::path partial = root_ / "copying";
  fs::remove_all(partial);
  fs::copy(folder(*job.parent), partial,
           fs::copy_options::recursive | fs::copy_options::copy_symlinks);
  remove(job.trial);
  fs::rename(partial, folder(job.trial));
  trials_.insert(job.trial);
}

fs::path Checkpoints::open(tune::TrialId trial) {
  if (trials_.insert(trial).second) fs::create_directories(folder(trial));
  fs::remove(folder(trial) / marker);
  return folder(trial);
}

void Checkpoints::mark(tune::TrialId trial, int epoch) const { write_marker(folder(trial), epoch); }

int Checkpoints::epochs(tune::TrialId trial, int reported) const {
  int marked = 0;
  return std::ifstream(folder(trial) / marker) >> marked ? marked : reported;
}

fs::path Checkpoints::arrivals(tune::TrialId trial) const {
  return root_ / fmt::format("arriving-{}", trial);
}

void Checkpoints::admit(tune::TrialId trial, std::optional<int> epoch) {
  if (epoch) write_marker(arrivals(trial), *epoch);
  // A kill between the renames leaves no checkpoint, which is safe, and never half of one.
  const fs::path replaced = root_ / "replaced";
  fs::remove_all(replaced);
  if (!trials_.insert(trial).second) fs::rename(folder(trial), replaced);
  fs::rename(arrivals(trial), folder(trial));
  fs::remove_all(replaced);
}

void Checkpoints::remove(tune::TrialId trial) {
  if (trials_.erase(trial) == 0) return;
  fs::remove_all(folder(trial));
  fs::remove_all(arrivals(trial));
}

fs::path Checkpoints::folder(tune::TrialId trial) const { return root_ / std::to_string(trial); }

bool Checkpoints::saved(tune::TrialId trial) const {
  return trials_.contains(trial) && fs::exists(folder(trial)) && !fs::is_empty(folder(trial));
}

}  // namespace leanwatt::jobs
