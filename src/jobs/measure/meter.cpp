#include "jobs/measure/meter.h"

#include <algorithm>
#include <exception>
#include <nlohmann/json.hpp>

#include "jobs/measure/session.h"

namespace leanwatt::jobs {
namespace {

bool is_open(const Session::Lock& session, const LiveRun& live) {
  return session.owns(live) && live.run.state == RunState::running;
}

class TreeTally : public Tally {
 public:
  TreeTally(const LiveRun& live, pid_t root) : live_(live), root_(root) {
    const Session::Lock session;
    if (is_open(session, live_)) session->accountant().follow(root_, live_.setup->model);
  }

  ~TreeTally() override {
    const Session::Lock session;
    if (session.owns(live_)) session->accountant().release(root_);
  }

  Joules read() override {
    const Session::Lock session;
    if (!is_open(session, live_)) return total_;
    session->accountant().update();
    // A sensor's reading can come out below the estimate that it replaces.
    return total_ = std::max(total_, session->accountant().cost(root_).energy.total());
  }

 private:
  const LiveRun& live_;
  pid_t root_;
  Joules total_;
};

}  // namespace

Meter::Meter(std::string name, std::string kind, const MeterSettings& settings)
    : Meter(std::move(name), std::move(kind), settings, {}) {}

Meter::Meter(std::string name, std::string kind, const MeterSettings& settings, Options options)
    : live_(std::make_unique<LiveRun>()), exceptions_(std::uncaught_exceptions()) {
  live_->run.name = std::move(name);
  live_->run.kind = std::move(kind);
  live_->run.command = std::move(options.command);
  const Session::Lock session;
  const bool nested = options.within != nullptr && session.owns(*options.within->live_);
  session->open(*live_, settings, options.scoped, nested ? options.within->live_->span : nullptr);
  if (options.with_start_up) session->accountant().add_start_up(*live_->span);
}

Meter::~Meter() {
  const Session::Lock session;
  if (!is_open(session, *live_)) return;
  session->close(*live_,
                 std::uncaught_exceptions() > exceptions_ ? RunState::failed : RunState::done);
}

const std::string& Meter::id() const { return live_->run.id; }

Bill Meter::read() { return run().bill; }

Run Meter::run() {
  const Session::Lock session;
  if (is_open(session, *live_)) session->refresh(*live_);
  return live_->run;
}

Bill Meter::stop(RunState state, std::optional<int> exit_status) {
  const Session::Lock session;
  if (is_open(session, *live_)) {
    live_->run.exit_status = exit_status;
    session->close(*live_, state == RunState::running ? RunState::done : state);
  }
  return live_->run.bill;
}

void Meter::note(std::string sentence) {
  const Session::Lock session;
  live_->notes.push_back(std::move(sentence));
}

std::unique_ptr<Tally> Meter::follow(pid_t root) {
  return std::make_unique<TreeTally>(*live_, root);
}

void Meter::record(std::string_view table, const Json& rows) {
  const Session::Lock session;
  if (!session.owns(*live_)) return;
  if (is_open(session, *live_)) {
    session->refresh(*live_);
    session->write(*live_);
  }
  session->scribe().put(live_->setup->folder(), table, rows);
  session->scribe().sync();
}

}  // namespace leanwatt::jobs
