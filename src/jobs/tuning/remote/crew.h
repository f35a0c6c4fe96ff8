#pragma once

#include <exception>
#include <map>
#include <set>

#include "jobs/tuning/executor.h"
#include "jobs/tuning/remote/outbox.h"
#include "jobs/tuning/remote/relay.h"
#include "jobs/tuning/remote/worker_bills.h"

namespace leanwatt::jobs {

/// One worker, as the driver knows it.
struct Worker {
  int id = 0;
  Outbox outbox;
  bool ready = false;
  /// A call awaits its reply.
  bool calling = false;
  /// It asked to be called again.
  bool busy = false;
  bool crowded = false;
  /// Trials that were stopped during the call, of which its reply is out of date.
  std::set<tune::TrialId> muted;
  Joules spent;

  // The rest is kept by the Listener.
  std::optional<Assignment> job;
  /// The last epoch that the job has reported, or 0.
  int reached = 0;
  /// The report that ends the job, until its checkpoint has arrived too.
  std::optional<Event> held;
  /// `spent` as of the job's latest event.
  Joules counted;
};

/// Keeps a cluster's workers: starts them, calls them, bills them and replaces those that die.
class Crew {
 public:
  class Listener {
   public:
    virtual ~Listener() = default;
    /// An item that is about trials.
    virtual void heard(Worker& worker, const Json& item) = 0;
    virtual void died(Worker& worker) = 0;
    virtual void note(const std::string& message) = 0;
  };

  /// `setup` goes to each worker. It connects at the first listen(). References must outlive it.
  Crew(Cluster cluster, Json setup, Meter& meter, Listener& listener);

  /// Calls each worker that has something to hear or to tell, and handles the replies that come in
  /// that time. Throws once the cluster is of no more use.
  void listen(int milliseconds);
  /// Calls this worker alone until neither end has more to say.
  void settle(int id);
  /// Collects the last bills, and ends the workers. It does not wait for a call that may last an
  /// epoch, if `calls_are_long`.
  void dismiss(bool calls_are_long);

  [[nodiscard]] std::map<int, Worker>& workers() { return workers_; }
  [[nodiscard]] const std::map<int, Worker>& workers() const { return workers_; }
  /// Whether a worker has found that trials cannot pause.
  [[nodiscard]] bool cannot_pause() const { return cannot_pause_; }

  /// What the trials have shown on all workers together: the values that are true, or text.
  Json habits = Json::object();

 private:
  void hire();
  void call(Worker& worker);
  bool receive(int milliseconds);
  void handle(const Json& message);
  void handle_reply(Worker& worker, const Json& reply);
  void replace(int id);

  Cluster cluster_;
  Json setup_;
  WorkerBills bills_;
  Listener& listener_;
  std::optional<Relay> relay_;
  std::map<int, Worker> workers_;
  std::deque<Json> inbox_;
  std::exception_ptr failure_;
  int hired_ = 0;
  /// Workers that died as they started, since the last one that did not.
  size_t stillborn_ = 0;
  bool cannot_pause_ = false;
};

}  // namespace leanwatt::jobs
