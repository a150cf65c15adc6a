import pytest

from remit.errors import InvalidProject
from tests.support.library import compiled


def scheduled(line):
    return compiled(f'---\nschedule: {{cron: "{line}"}}\n---\n## Where We Need to Be\n\n- Done: `true`\n').schedule.cron


@pytest.mark.parametrize("line", ["0 0 31 2 *", "5/10 1-1/2 *,5 jan-mar/2 sun-7", "*/99 00 * * mon/2", "@every 90m"])
def test_an_unusual_line_is_kept_as_written(line):
    assert scheduled(line) == line


@pytest.mark.parametrize(
    "line",
    [
        *("0 9 L * *", "0 9 1,LW * *", "0 9 15W * *", "0 9 * * 5L", "0 9 * * mon#2", "0 9 ? * mon", "0 0 9 * * *"),
        *("*/120 * * * *", "*/0 * * * *", "0 22-2 * * *", "0 9 0 * *", "0 9 * * 8", "1, * * * *", "@reboot"),
    ],
)
def test_what_is_not_cron_is_refused(line):
    with pytest.raises(InvalidProject, match="bad-schedule"):
        scheduled(line)
