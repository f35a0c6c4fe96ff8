#pragma once

#include <thread>

#include "jobs/labelling/board.h"

namespace leanwatt::jobs::labelling {

/// Answers the labelling pages, and runs the work behind them. Any thread may call it. Requests and
/// replies are JSON objects. A bad request throws UsageError, and a failure Error.
class Desk {
 public:
  struct Download {
    std::string name;
    std::string bytes;
    std::vector<std::string> notes;
  };

  /// `project` must outlive it, and is used through it alone meanwhile.
  explicit Desk(Project& project);
  ~Desk() { close(); }
  /// Ends the work behind the pages, and every wait.
  void close();

  /// What a page needs once: the file, its columns and the notes.
  Json introduction();
  /// The overview. If it is still at version `since`, this waits up to a minute for a change.
  Json watch(uint64_t since);

  /// Stores `answers`, each `{request, person, action, text, class, searched}`, and deals to the
  /// `seat` of `person`, which holds `hand`. They are on disk when it returns, but for those that
  /// never can be, of which `refused` tells. A request that comes again counts once.
  Json answer(const Json& request);
  /// `action` is "add", "rename" or "remove", with `name`, and `to` for a new one.
  Json edit_class(const Json& request);
  /// `list` is "history", "search" or "disagreements", with `person`, `query` and `offset`.
  Json list(const Json& request);

  /// Starts on the final model, unless that is under way, and a table in `format`.
  void finish(std::string_view format);
  void cancel();
  /// The table with the present labels, and the final model's predictions if there is one.
  Download download(std::string_view format);

 private:
  Entry entry_of(const Json& answer) const;
  void run_finish(const Labels& labels, const std::filesystem::path& table);

  Board board_;
  std::jthread coach_;
  std::jthread finisher_;
};

}  // namespace leanwatt::jobs::labelling
