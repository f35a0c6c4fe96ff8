#include "energy/window.h"

#include <algorithm>

namespace leanwatt::energy {
namespace {

Part whole_board(const Window::Board& board, Seconds length, const Model& model) {
  if (board.energy) return {.measured = *board.energy};
  return model.gpu(length, board.limit, board.utilization);
}

/// The job's part of a board. What cannot be told from others' use is an estimate.
Part our_part(const Window::Board& board, double share, Seconds length, const Model& model) {
  const Part part = whole_board(board, length, model) * share;
  if (board.share.certain && board.slice == 1) return part;
  return {.estimated = part.total() * board.slice, .high = part.measured + part.high};
}

}  // namespace

Energy Window::price(const Usage& usage, const Model& model, std::optional<Group> group) const {
  Energy energy{.cpu_time = usage.cpu};
  // While less than one thread is busy, the rest of the package's energy is nobody's.
  energy[Component::cpu] =
      cpu ? Part{.measured = *cpu * (usage.cpu / std::max(busy, length))} : model.cpu(usage.cpu);
  energy[Component::memory] =
      memory ? Part{.measured = *memory * (usage.gb_seconds / (installed_gb * length.value))}
             : model.memory(usage.gb_seconds);
  for (const Board& board : gpus) {
    double share = board.share.ours * (usage.presence / length);
    if (group && !board.share.groups.empty()) {
      share = board.share.groups.contains(*group) ? board.share.groups.at(*group) : 0;
    }
    energy[Component::gpu] += our_part(board, share, length, model);
  }
  if (gpus.empty() && model.gpu_tdp) energy[Component::gpu] = model.gpu(usage.presence, {}, {});
  energy[Component::tpu] = model.tpu(usage.presence);
  return energy;
}

Watts Window::machine_power(const Model& model) const {
  Joules energy = cpu.value_or(model.cpu(busy).total()) +
                  memory.value_or(model.memory(used_gb * length.value).total()) +
                  model.tpu(length).total();
  for (const Board& board : gpus) energy += whole_board(board, length, model).total();
  if (gpus.empty() && model.gpu_tdp) energy += model.gpu(length, {}, {}).total();
  return energy / length;
}

}  // namespace leanwatt::energy
