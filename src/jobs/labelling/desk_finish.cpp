// How a Desk finishes, and hands tables out.

#include <cstdlib>
#include <fstream>

#include "core/error.h"
#include "jobs/labelling/coach.h"
#include "jobs/labelling/desk.h"
#include "models/common/failure.h"

namespace leanwatt::jobs::labelling {
namespace {

namespace fs = std::filesystem;

/// Shows progress on the board, a few times a second.
class Progress final : public Watcher {
 public:
  explicit Progress(Board& board) : board_(&board) {}

  void note(std::string_view text) override { notes.emplace_back(text); }
  void finished(const Epoch& /*epoch*/, int /*epochs*/) override {}

  void progress(std::string_view stage, double share) override {
    const std::scoped_lock lock(board_->mutex);
    Finishing& finishing = board_->finishing;
    if (finishing.is_cancelled || board_->is_closed) throw Interrupted{};
    const auto now = std::chrono::steady_clock::now();
    if (stage == finishing.stage && now - shown_ < std::chrono::milliseconds(400)) return;
    finishing.stage = stage;
    finishing.share = share;
    shown_ = now;
    board_->announce();
  }

  std::vector<std::string> notes;

 private:
  Board* board_;
  std::chrono::steady_clock::time_point shown_;
};

/// A folder that only this user can read, and that goes when this does.
struct PrivateFolder {
  PrivateFolder() {
    std::string name = fs::temp_directory_path() / "leanwatt-XXXXXX";
    if (mkdtemp(name.data()) == nullptr)
      throw std::system_error(errno, std::generic_category(), name);
    path = name;
  }
  PrivateFolder(PrivateFolder&&) = delete;
  ~PrivateFolder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }

  fs::path path;
};

}  // namespace

void Desk::finish(std::string_view format) {
  check_format(format);
  const std::scoped_lock lock(board_.mutex);
  Finishing& finishing = board_.finishing;
  if (finishing.is_running || board_.is_closed) return;
  finishing = {.is_running = true, .stage = "starting", .result = finishing.result};
  board_.announce();
  // The thread before it has let go of the lock for good, so it can be joined here.
  finisher_ = std::jthread([this, labels = board_.project->labels(),
                            table = unused_table_name(board_.project->options(), format)] {
    run_finish(labels, table);
  });
}

void Desk::run_finish(const Labels& labels, const fs::path& table) {
  give_way();
  Progress progress(board_);
  std::shared_ptr<Finished> result;
  std::string error;
  try {
    result =
        std::make_shared<Finished>(labelling::finish(*board_.project, labels, table, progress));
    result->notes.append_range(progress.notes);
  } catch (const Interrupted&) {
    error = "Cancelled.";
  } catch (const std::exception& failure) {
    error = models::describe_failure(failure);
  }
  const std::scoped_lock lock(board_.mutex);
  board_.finishing = {.error = error, .result = result ? result : board_.finishing.result};
  board_.announce();
}

void Desk::cancel() {
  const std::scoped_lock lock(board_.mutex);
  board_.finishing.is_cancelled = board_.finishing.is_running;
}

Desk::Download Desk::download(std::string_view format) {
  check_format(format);
  std::unique_lock lock(board_.mutex);
  const Labels labels = board_.project->labels();
  const std::shared_ptr<const Finished> finished = board_.finishing.result;
  lock.unlock();

  Download download{fmt::format("{}-labelled.{}", stem_of(board_.project->options()), format)};
  const PrivateFolder folder;
  const fs::path file = folder.path / download.name;
  std::span<const Prediction> predictions;
  if (finished) predictions = finished->predictions;
  download.notes = export_table(*board_.project, labels, predictions, file);
  download.bytes.resize(fs::file_size(file));
  if (!std::ifstream(file).read(download.bytes.data(), std::ssize(download.bytes))) {
    throw Error("{} could not be read back.", file.string());
  }
  return download;
}

}  // namespace leanwatt::jobs::labelling
