"""How a trial's output becomes scores."""

from pathlib import Path

import pytest

from tests.tuning.scripts import refusal, score, script, tune

ONE = ["--trials", 1, "--algorithm", "random", "--start", "x=0.3", "--goal", "red"]


def only_trial(body, *options):
    (trial,) = tune(*ONE, *options, *script(body))["trials"]
    return trial["state"], trial["epochs"], trial["value"]


def test_every_trial_has_the_score_that_it_reported():
    result = tune("--trials", 6, "--max-epochs", 9, *script())
    assert len(result["trials"]) == 6
    for trial in result["trials"]:
        assert trial["value"] == pytest.approx(score(trial["params"]["x"], trial["epochs"]))
    assert result["top"]["value"] == max(trial["value"] for trial in result["trials"])
    assert 0 < sum(trial["energy_wh"] for trial in result["trials"]) <= result["energy_wh"]
    assert result["co2e_g"] > 0
    assert result["source"] in {"measured", "estimated", "mixed"}


@pytest.mark.parametrize(
    "line",
    [
        "leanwatt: epoch=2 accuracy=0.75",
        "leanwatt: accuracy=0.75, epoch=2, loss=3",
        "leanwatt: epoch=2,accuracy=0.75;loss=3",
        "leanwatt: Epoch = 2  Accuracy = 7.5e-1",
        "leanwatt: epoch=2/2 accuracy=np.float64(0.75)",
        "leanwatt: epoch=2.0 accuracy=tensor(0.7500, device='cuda:0')",
        "INFO:root:leanwatt: epoch=2 accuracy=0.75",
        " 50%|#####     |\rleanwatt: epoch=2 accuracy=0.75\r\n",
        "\x1b[32mleanwatt: epoch=2 accuracy=0.75\x1b[0m",
    ],
)
@pytest.mark.parametrize("stream", ["stdout", "stderr"])
def test_a_report_as_scripts_print_it(line, stream):
    body = f"sys.{stream}.write({line!r})"
    assert only_trial(body, "--metric", "accuracy") == ("done", 2, 0.75)


@pytest.mark.parametrize("line", ["0.75", "Test accuracy: 0.75", '{"accuracy": 0.75, "n": 3}'])
def test_a_script_that_prints_one_final_score(line):
    body = f"print('loading 3 files'); print({line!r}); print('saved')"
    assert only_trial(body, "--metric", "accuracy") == ("done", 1, 0.75)


def test_a_final_score_stands_for_all_epochs():
    assert only_trial("print('leanwatt: f1=0.75')", "--max-epochs", 9) == ("done", 9, 0.75)


@pytest.mark.parametrize(
    "expression",
    [r"val (\S+)", r"Epoch (\d+).*val (\S+)", r"(?P<epoch>\d+)/3 (\w+) .* val (?P<value>\S+)"],
)
def test_parse_reads_an_unchanged_script(expression):
    body = "for e in (1, 2, 3): print(f'Epoch {e}/3 train 0.9 val {e / 4}')"
    assert only_trial(body, "--parse", expression) == ("done", 3, 0.75)


def test_epochs_may_count_from_zero():
    body = "for e in range(3): print(f'leanwatt: epoch={e} accuracy={e / 4}')"
    assert only_trial(body, "--max-epochs", 3) == ("done", 3, 0.5)


def test_an_epoch_reported_twice_counts_once():
    body = "for e in (1, 1, 2, 2): print(f'leanwatt: epoch={e} accuracy={e}')"
    assert only_trial(body, "--score", "mean") == ("done", 2, 1.5)


@pytest.mark.parametrize(("how", "value"), [("last", 2), ("best", 6), ("mean", 3)])
def test_what_the_reports_amount_to(how, value):
    body = "for v in (1, 6, 2): print(f'leanwatt: accuracy={v}')"
    assert only_trial(body, "--score", how)[2] == value


def test_a_script_that_runs_past_the_last_epoch_is_ended_there():
    body = "for epoch in range(1, 10**9): train(epoch)"
    assert only_trial(body, "--max-epochs", 4) == ("done", 4, score(0.3, 4))


def test_buffered_output_does_not_delay_reports():
    """awk buffers a pipe, and this one never exits, so its report must arrive by itself."""
    program = 'BEGIN { print "leanwatt: epoch=1 accuracy=" x; while (1) {} }'
    result = tune(*ONE, "--target", 0.2, "--max-epochs", 5, "--", "awk", "-v", "x={x}", program)
    assert result["best"]["value"] == 0.3


def test_minimize_picks_the_lowest():
    body = "print(f'leanwatt: loss={x}')"
    result = tune("--trials", 5, "--metric", "loss", "--minimize", *script(body))
    assert result["top"]["value"] == min(trial["value"] for trial in result["trials"])


@pytest.mark.parametrize("options", [["--metric", "val_loss"], []])
def test_a_loss_needs_its_direction_said(options):
    assert "--minimize" in refusal(*options, *script("print('leanwatt: val_loss=1')"))


def test_several_metrics_need_one_named():
    message = refusal(*script("print('leanwatt: epoch=1 f1=1 accuracy=1')"))
    assert "accuracy, f1" in message
    assert "--metric" in message


def test_output_is_kept_in_a_log_whatever_its_bytes():
    body = r"os.write(1, b'caf\xe9 \x00\n'); print('careful', file=sys.stderr); train(1)"
    tune(*ONE, "--name", "logged", *script(body))
    log = Path(".leanwatt/studies/logged/logs/0.log").read_bytes()
    assert b"caf\xe9 \x00\n" in log
    assert b"careful" in log
    assert b"train.py --x 0.3" in log
