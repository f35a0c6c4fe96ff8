#include "energy/processor.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "core/text.h"
#include "energy/kernel_files.h"

namespace leanwatt::energy {
namespace {

using Basis = Processor::Basis;

struct Series {
  std::string_view name;
  std::string_view models;
};

constexpr std::array all_series = std::to_array<Series>({
#include "energy/processors.inc"
});

/// A server generation by its CPUID, or on Arm by its part number, with one typical member.
struct Generation {
  std::string_view name;
  int family, first_model, last_model;
  double tdp;
  int threads;
};

constexpr int arm = 0;
constexpr std::array generations = std::to_array<Generation>({
    {"AMD Naples", 23, 0x01, 0x01, 180, 64},                // EPYC 7551
    {"AMD Rome", 23, 0x31, 0x31, 225, 128},                 // 7742
    {"AMD Milan", 25, 0x00, 0x01, 280, 128},                // 7763
    {"AMD Genoa", 25, 0x10, 0x11, 360, 192},                // 9654
    {"AMD Bergamo", 25, 0xa0, 0xaf, 360, 256},              // 9754
    {"AMD Turin", 26, 0x00, 0x1f, 500, 256},                // 9755
    {"Intel Sandy Bridge", 6, 45, 45, 115, 16},             // Xeon E5-2670
    {"Intel Ivy Bridge", 6, 62, 62, 115, 20},               // E5-2680 v2
    {"Intel Haswell", 6, 63, 63, 135, 24},                  // E5-2690 v3
    {"Intel Broadwell", 6, 79, 79, 145, 36},                // E5-2686 v4
    {"Intel Skylake or Cascade Lake", 6, 85, 85, 205, 56},  // Platinum 8280
    {"Intel Ice Lake", 6, 106, 108, 250, 64},               // 8358
    {"Intel Sapphire Rapids", 6, 143, 143, 350, 112},       // 8480+
    {"Intel Emerald Rapids", 6, 207, 207, 350, 128},        // 8592+
    {"Intel Granite Rapids", 6, 173, 174, 500, 256},        // 6980P
    {"Arm Neoverse N1", arm, 0xd0c, 0xd0c, 210, 80},        // Ampere Altra Q80-30
});

/// Cloud Carbon Footprint's 3.5 W for a fully loaded vCPU of unknown kind.
constexpr Generation unknown{"", 0, 0, 0, 224, 64};
/// A PC that hosts a VM, as for WSL, and whose threads are not known.
constexpr Generation personal{"a desktop or laptop", 0, 0, 0, 65, 16};

struct Figures {
  std::optional<Watts> tdp;
  std::optional<int> threads;
};

/// Empty for a figure that no processor has. A hypervisor can state anything.
std::optional<int> thread_count(std::optional<double> stated, int threads_each = 1) {
  constexpr double most = 1e5;
  if (!(stated >= 1 && stated <= most)) return std::nullopt;
  return threads_each * static_cast<int>(*stated);
}

/// From a brand string in lower case, such as "intel(r) xeon(r) cpu e5-2686 v4 @ 2.30ghz".
Figures look_up(std::string_view brand) {
  Figures found;
  const auto series = std::ranges::find_if(
      all_series, [&](const Series& candidate) { return brand.contains(candidate.name); });
  const std::vector<std::string_view> pieces = words(brand);
  for (size_t at = 0; at < pieces.size() && series != all_series.end(); ++at) {
    const std::string_view next = at + 1 < pieces.size() ? pieces[at + 1] : "";
    const bool versioned = next.size() == 2 && next.starts_with('v');
    const std::string key = fmt::format(" {}{}=", pieces[at], versioned ? next : "");
    if (const size_t start = series->models.find(key); start != std::string_view::npos) {
      const std::string_view rest = series->models.substr(start + key.size());
      const auto both = split(rest.substr(0, rest.find_first_of(" \n")), '/');
      found.tdp = Watts{*parse_number(both[0])};
      if (both.size() > 1) found.threads = static_cast<int>(*parse_number(both[1]));
    }
    if (!found.threads && pieces[at].ends_with("-core")) {
      found.threads = thread_count(parse_number(pieces[at].substr(0, pieces[at].find('-'))), 2);
    }
  }
  return found;
}

const Generation& generation_of(std::string_view info, std::string_view brand) {
  if (brand.contains("ryzen") || brand.contains("core(tm)")) return personal;
  const std::string part(field(info, "CPU part").value_or("0"));
  const double family = number_field(info, "cpu family").value_or(arm);
  const double model = number_field(info, "model").value_or(std::strtol(part.c_str(), nullptr, 0));
  const auto found = std::ranges::find_if(generations, [&](const Generation& one) {
    return one.family == family && one.first_model <= model && model <= one.last_model;
  });
  return found != generations.end() ? *found : unknown;
}

}  // namespace

Processor identify_processor(const std::string& root, std::optional<Watts> tdp,
                             std::optional<int> threads) {
  // The first CPU is enough, and the kernel takes milliseconds to describe hundreds.
  const std::string info = read_text(root + "/proc/cpuinfo", 4096).value_or("");
  Processor processor{
      .name = std::string(field(info, "model name").value_or("unknown CPU")),
      .virtual_machine = std::ranges::contains(words(field(info, "flags").value_or("")),
                                               std::string_view("hypervisor"))};
  const std::string brand = lower(processor.name);
  Figures exact = look_up(brand);
  if (!processor.virtual_machine) {
    if (const auto siblings = thread_count(number_field(info, "siblings")))
      exact.threads = siblings;
  }
  const Generation& typical = generation_of(info, brand);
  const Figures known{tdp ? tdp : exact.tdp, threads ? threads : exact.threads};
  processor.threads = known.threads.value_or(typical.threads);
  processor.tdp = known.tdp.value_or(Watts{typical.tdp / typical.threads * processor.threads});
  if (known.tdp && known.threads) {
    processor.basis = tdp || threads ? Basis::setting : Basis::exact;
    return processor;
  }
  // A small server's TDP says nothing of power per thread without that server's threads.
  if (!tdp && !known.threads && &typical != &personal) processor.tdp = Watts{typical.tdp};
  processor.basis = &typical == &unknown ? Basis::unknown : Basis::generation;
  processor.generation = typical.name;
  return processor;
}

std::string describe_power(const Processor& processor) {
  const std::array<std::string, 4> bases = {"as set", "for this model",
                                            "typical of " + processor.generation,
                                            "the default for an unknown CPU"};
  return fmt::format("{:.4g} W over {} threads, {}", processor.tdp.value, processor.threads,
                     bases[static_cast<size_t>(processor.basis)]);
}

}  // namespace leanwatt::energy
