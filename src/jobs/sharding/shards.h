#pragma once

#include "jobs/measure/meter.h"
#include "jobs/modelling/apply.h"
#include "jobs/tuning/remote/relay.h"

// Embedding on a cluster. A shard is run as a trial of one epoch, whose checkpoint holds its texts
// on the way out and its vectors on the way back.

namespace leanwatt::jobs {

/// As embed(), with the same result. The workers' energy goes on `meter`'s bill.
Embedded embed_on(Cluster cluster, const ApplyOptions& options, const MeterSettings& settings,
                  Meter& meter, Watcher& watcher);

/// A worker's part: replaces the texts in `folder` with their vectors, and reports on stdout.
void embed_shard(const std::filesystem::path& folder, const std::string& model,
                 const models::PredictOptions& precision);

}  // namespace leanwatt::jobs
