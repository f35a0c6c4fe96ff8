#pragma once

#include <functional>

#include "active/loop.h"
#include "jobs/measure/bill.h"
#include "jobs/measure/settings.h"

namespace leanwatt::jobs {

/// Teaches the selector the labels of these items, or leaves some of them without.
using Oracle = std::function<void(const std::vector<size_t>& items)>;

/// Runs the rounds of `plan` as one run of the ledger, with the oracle's work and a last fit on the
/// bill. It stops before a round that would overspend `budget` if it cost what the latest did.
std::pair<active::Ending, Bill> consult(active::Selector& selector, const active::Plan& plan,
                                        const std::optional<Budget>& budget, const Oracle& oracle,
                                        const std::string& name, const MeterSettings& settings);

}  // namespace leanwatt::jobs
