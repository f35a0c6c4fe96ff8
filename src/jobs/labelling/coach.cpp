#include "jobs/labelling/coach.h"

#include <fmt/format.h>
#include <unistd.h>

#include <ranges>

#include "core/messages.h"
#include "jobs/labelling/chooser.h"
#include "jobs/modelling/families.h"

namespace leanwatt::jobs::labelling {
namespace {

using namespace std::chrono_literals;

constexpr size_t stock_size = 24;
constexpr size_t low_stock = 8;

void report(Board& board, const std::string& trouble) {
  print_to_stderr("warning: {}\n", trouble);
  const std::scoped_lock lock(board.mutex);
  board.troubles.push_back(trouble);
  board.announce();
}

class Coach {
 public:
  explicit Coach(Board& board)
      : board_(&board),
        bench_(*board.project),
        chooser_(bench_, board.project->seed()),
        examiner_(bench_, board.project->audit().rows()) {}

  void run() {
    look();
    choose();
    load_encoder();
    while (look()) {
      if (!work()) rest();
    }
  }

 private:
  void load_encoder() {
    const std::string& model = board_->project->model();
    if (family_of(model) != Family::encoder) return;
    try {
      bench_.use(
          models::load_embedder(model, {.device = board_->project->options().recipe.device}));
    } catch (const std::exception& error) {
      report(*board_, fmt::format("{} Labelling goes on, with texts chosen by their words alone.",
                                  error.what()));
    }
  }

  /// Catches up with the board. False once it is closed.
  bool look() {
    const std::scoped_lock lock(board_->mutex);
    if (std::exchange(seen_, board_->edits) != board_->edits) {
      snapshot_ = Snapshot(*board_->project, board_->dealer.dealt());
      is_quiet_ = false;
    }
    is_low_ = runs_low();
    is_finishing_ = board_->finishing.is_running;
    return !board_->is_closed;
  }

  [[nodiscard]] bool runs_low() const { return !is_spent_ && board_->dealer.stock() < low_stock; }

  /// Whether labels have come in such a number that work done at edit `done` is out of date.
  [[nodiscard]] bool is_stale(size_t done, size_t fewest) const {
    return done == never || seen_ - done >= std::max(fewest, snapshot_.training.size() / 50);
  }

  /// Does one short piece of work, the most urgent. False if there is none.
  bool work() {
    if (is_low_) return choose();
    const auto texts = [](const auto& list, auto member) {
      return std::vector<size_t>(std::from_range, list | std::views::transform(member));
    };
    if (is_stale(chosen_at_, 5) || (is_quiet_ && chosen_at_ != seen_)) {
      return bench_.embed_some(texts(snapshot_.training, &active::Example::item)) || choose();
    }
    // The final model needs the processor more.
    if (is_finishing_) return false;
    if (is_stale(examined_at_, 5) || (is_quiet_ && examined_at_ != seen_)) {
      const bool embedded = Examiner::can_examine(snapshot_) &&
                            (bench_.embed_some(texts(snapshot_.training, &active::Example::item)) ||
                             bench_.embed_some(texts(snapshot_.audit, &Audit::Drawn::text)));
      return embedded || examine();
    }
    if (chooser_.widen(snapshot_.taken.size())) return is_wider_ = true;
    return std::exchange(is_wider_, false) && seen_ == 0 && choose();
  }

  bool choose() {
    {
      const std::scoped_lock lock(board_->mutex);
      snapshot_.taken = board_->project->labels().book.answered();
      snapshot_.taken.append_range(board_->dealer.dealt());
    }
    const std::vector<size_t> chosen = chooser_.choose(snapshot_, stock_size);
    // Choices made before the encoder was at hand are made again.
    chosen_at_ = std::exchange(is_first_, false) ? never : seen_;
    is_spent_ = chosen.size() < stock_size;
    const std::scoped_lock lock(board_->mutex);
    board_->dealer.restock(chosen);
    return true;
  }

  bool examine() {
    Findings findings = examiner_.examine(snapshot_);
    examined_at_ = seen_;
    const std::scoped_lock lock(board_->mutex);
    board_->findings = std::move(findings);
    board_->embeds = bench_.embeds();
    board_->announce();
    return true;
  }

  /// Waits for labels. A few are not worth a new model, until no more come for a while.
  void rest() {
    std::unique_lock lock(board_->mutex);
    const auto has_news = [&] {
      return board_->is_closed || board_->edits != seen_ || runs_low() ||
             board_->finishing.is_running != is_finishing_;
    };
    if (chosen_at_ != seen_ || (examined_at_ != seen_ && !is_finishing_)) {
      const auto patience = snapshot_.training.size() < 200 ? 1s : 5s;
      is_quiet_ = !board_->changed.wait_for(lock, patience, has_news);
      return;
    }
    is_quiet_ = false;
    if (has_news()) return;
    board_->is_learning = false;
    board_->announce();
    board_->changed.wait(lock, has_news);
    board_->is_learning = true;
  }

  static constexpr size_t never = SIZE_MAX;

  Board* board_;
  Workbench bench_;
  Chooser chooser_;
  Examiner examiner_;
  Snapshot snapshot_;
  /// Board::edits, when each was last done.
  size_t seen_ = never;
  size_t chosen_at_ = never;
  size_t examined_at_ = never;
  bool is_first_ = true;
  bool is_low_ = false;
  /// No texts are left to choose, beyond the stock.
  bool is_spent_ = false;
  bool is_quiet_ = false;
  bool is_wider_ = false;
  bool is_finishing_ = false;
};

}  // namespace

void give_way() { std::ignore = nice(10); }

void coach(Board& board) {
  give_way();
  try {
    Coach(board).run();
  } catch (const std::exception& error) {
    report(board, fmt::format("The quick model has failed: {} Labels are still saved, and texts "
                              "now come in a random order.",
                              error.what()));
    const std::scoped_lock lock(board.mutex);
    board.is_learning = false;
    board.announce();
  }
}

}  // namespace leanwatt::jobs::labelling
