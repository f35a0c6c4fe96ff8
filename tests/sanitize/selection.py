"""The pytest plugin of `./dev sanitize`: skips what a sanitized light half cannot run."""

import pytest

# These hold of a process that costs little to start and to end.
LEFT_OUT = {
    "test_cpu_time_matches_the_kernels_with_brief_and_orphaned_children": "a sanitizer works on "
    "after the last reading",
    "test_a_checkpointed_trial_trains_each_epoch_once": "`auto` avoids a sanitizer's dear restarts",
}


def pytest_collection_modifyitems(items):
    for item in items:
        reason = "it needs a browser" if "browser" in item.fixturenames else None
        if reason := LEFT_OUT.get(item.originalname, reason):
            item.add_marker(pytest.mark.skip(reason))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if call.excinfo and "light builds leave out" in str(call.excinfo.value):
        report.outcome = "skipped"
        report.longrepr = (str(item.path), item.location[1] + 1, "it needs the heavy half")
    return report
