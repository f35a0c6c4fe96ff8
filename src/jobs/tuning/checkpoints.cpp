#include "jobs/tuning/checkpoints.h"

#include "core/error.h"
#include "core/text.h"

namespace leanwatt::jobs {

namespace fs = std::filesystem;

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
  return folder(trial);
}

void Checkpoints::remove(tune::TrialId trial) {
  if (trials_.erase(trial) > 0) fs::remove_all(folder(trial));
}

fs::path Checkpoints::folder(tune::TrialId trial) const { return root_ / std::to_string(trial); }

bool Checkpoints::saved(tune::TrialId trial) const {
  return trials_.contains(trial) && fs::exists(folder(trial)) && !fs::is_empty(folder(trial));
}

}  // namespace leanwatt::jobs
