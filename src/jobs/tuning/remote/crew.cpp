#include "jobs/tuning/remote/crew.h"

#include <algorithm>

#include "core/error.h"
#include "energy/process_info.h"

namespace leanwatt::jobs {
namespace {

/// How long the driver waits for a worker that should answer at once.
constexpr int patience_milliseconds = 20'000;
constexpr size_t most_stillborn_each = 3;

bool has_more(const Worker& worker) { return worker.busy || !worker.outbox.empty(); }

}  // namespace

Crew::Crew(Cluster cluster, Json setup, Meter& meter, Listener& listener)
    : cluster_(std::move(cluster)), setup_(std::move(setup)), bills_(meter), listener_(listener) {
  setup_["version"] = LEANWATT_VERSION;
  setup_["folder"] = std::filesystem::current_path();
  setup_["files"] = Json::array();
  for (const auto& file : cluster_.files) {
    setup_["files"].push_back(Json::array({file.string(), fingerprint(file)}));
  }
}

void Crew::hire() {
  Worker& worker = workers_[hired_];
  worker.id = hired_++;
  call(worker);
}

void Crew::call(Worker& worker) {
  Json message{{"items", worker.outbox.take()}, {"habits", habits}};
  if (!worker.ready) message["setup"] = setup_;
  relay_->send({"call", worker.id, Json::binary(Json::to_msgpack(message))});
  worker.calling = true;
}

/// A failure waits for listen(), as the other calls are made while a study is wound up.
bool Crew::receive(int milliseconds) {
  if (failure_) return false;
  try {
    std::optional<Json> message = relay_->receive(milliseconds);
    if (message) inbox_.push_back(std::move(*message));
    return message.has_value();
  } catch (const std::exception&) {
    failure_ = std::current_exception();
    return false;
  }
}

void Crew::listen(int milliseconds) {
  if (!relay_) relay_.emplace(cluster_);
  for (auto& [id, worker] : workers_) {
    if (!worker.calling && has_more(worker)) call(worker);
  }
  if (receive(inbox_.empty() ? milliseconds : 0)) {
    while (receive(0)) continue;
  }
  for (const Json& message : std::exchange(inbox_, {})) handle(message);
  bills_.write(false);
  if (failure_) std::rethrow_exception(failure_);
}

void Crew::settle(int id) {
  while (workers_.contains(id) && !failure_) {
    Worker& worker = workers_.at(id);
    if (!worker.calling && !has_more(worker)) return;
    if (!worker.calling) call(worker);
    const auto found = std::ranges::find_if(inbox_, [&](const Json& message) {
      return (message.at(0) == "reply" || message[0] == "died") && message[1] == id;
    });
    if (found != inbox_.end()) {
      const Json message = std::move(*found);
      inbox_.erase(found);
      handle(message);
    } else if (!receive(patience_milliseconds) && !failure_) {
      replace(id);
    }
  }
}

void Crew::dismiss(bool calls_are_long) {
  if (!relay_) return;
  std::vector<int> awaited;
  for (auto& [id, worker] : workers_) {
    if (!worker.ready || (worker.calling && calls_are_long)) continue;
    worker.outbox.add({{"kind", "close"}});
    if (!worker.calling) call(worker);
    awaited.push_back(id);
  }
  for (const int id : awaited) settle(id);
  while (receive(0)) continue;
  for (const Json& message : std::exchange(inbox_, {})) {
    if (message.at(0) == "reply") handle(message);
  }
  for (const auto& [id, worker] : std::exchange(workers_, {})) bills_.close(id, RunState::done);
  bills_.write(true);
  relay_.reset();
}

void Crew::handle(const Json& message) {
  const Json& verb = message.at(0);
  if (verb == "note") return listener_.note(message.at(1));
  if (verb == "room") {
    const int count = std::min(message.at(1).get<int>(), cluster_.useful_workers);
    if (setup_.contains("memory_cap")) {
      setup_["memory_cap"] = setup_["memory_cap"].get<uint64_t>() / count;
    }
    listener_.note(fmt::format("Starting {} worker{} on Ray.", count, count == 1 ? "" : "s"));
    while (hired_ < count) hire();
    return;
  }
  const auto found = workers_.find(message.at(1));
  if (found == workers_.end()) return;
  if (verb == "died") return replace(found->first);
  handle_reply(found->second, Json::from_msgpack(message.at(2).get_binary()));
}

void Crew::handle_reply(Worker& worker, const Json& reply) {
  worker.spent = bills_.update(worker.id, reply);
  if (!reply.contains("items")) return;
  worker.calling = false;
  worker.busy = reply.at("busy");
  worker.crowded = reply.at("crowded") && worker.muted.empty();
  cannot_pause_ |= reply.at("pausing") == tune::Pausing::never;
  for (const auto& [name, value] : reply.at("habits").items()) {
    if (value == true || (value.is_string() && !value.get<std::string>().empty()))
      habits[name] = value;
  }
  const std::set<tune::TrialId> muted = std::exchange(worker.muted, {});
  for (const Json& item : reply["items"]) {
    const Json& kind = item.at("kind");
    if (kind == "ready") {
      worker.ready = true;
      stillborn_ = 0;
      if (!item.at("needs_files")) continue;
      for (const auto& file : cluster_.files) {
        worker.outbox.add_files({{"kind", "file"}}, std::filesystem::current_path(), file);
      }
    } else if (kind == "note") {
      listener_.note(item.at("text"));
    } else if (kind == "rows") {
      bills_.add_rows(item.at("table"), item.at("rows"));
    } else if (!muted.contains(item.value("trial", -1))) {
      listener_.heard(worker, item);
    }
  }
}

void Crew::replace(int id) {
  const auto node = workers_.extract(id);
  relay_->send({"dismiss", id});
  bills_.close(id, RunState::interrupted);
  listener_.died(node.mapped());
  if (node.mapped().ready || ++stillborn_ < most_stillborn_each * (workers_.size() + 1)) {
    return hire();
  }
  failure_ = std::make_exception_ptr(
      Error("Ray's workers keep dying as they start. Ray's own logs on the nodes say why."));
}

}  // namespace leanwatt::jobs
