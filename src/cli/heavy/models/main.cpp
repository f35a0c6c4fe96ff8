#include <array>

#include "cli/heavy/models/commands.h"
#include "models/common/failure.h"

namespace leanwatt::cli {

int run_metered(const std::string& name, const std::string& kind, const CommonOptions& common,
                const std::function<void(jobs::Meter&, Display&)>& work) {
  jobs::Meter meter(name, kind, common.meter, {.with_start_up = true});
  Display display;
  try {
    work(meter, display);
    return 0;
  } catch (const jobs::Interrupted&) {
    display.note("Interrupted, so nothing was written.");
    display.say(summary(meter.stop(jobs::RunState::interrupted)));
    return interrupted_status;
  }
}

}  // namespace leanwatt::cli

int main(int argc, char** argv) {
  using namespace leanwatt::cli;
  const std::array commands = {
      Entry{"train", "Train a built-in model on texts or images", train_command},
      Entry{"predict", "Classify texts or images with a trained model", predict_command},
      Entry{"embed", "Turn texts into sentence embeddings", embed_command},
      Entry{"simulate", "Replay labelled texts: active learning against random and full",
            simulate_command},
      Entry{"label", "Label texts in the browser, and leave with a classifier", label_command},
      Entry{"plan", "", plan_command, false},
      Entry{"shard", "", shard_command, false},
      Entry{"trial", "", trial_command, false}};
  try {
    return dispatch(commands, argc, argv, leanwatt::models::describe_failure);
  } catch (const leanwatt::jobs::Interrupted&) {
    return interrupted_status;
  }
}
