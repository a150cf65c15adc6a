import pytest
import rattler

from remit.embedded import binary, temporal_binary
from remit.errors import Unreachable


def test_a_temporal_on_path_is_preferred(tmp_path, monkeypatch):
    (tmp_path / "temporal").symlink_to(temporal_binary())
    monkeypatch.setenv("PATH", str(tmp_path))
    assert temporal_binary() == tmp_path / "temporal"


@pytest.mark.parametrize(("index", "message"), [("{}", "has no Temporal server for this platform"), ("{", "could not")])
def test_a_failed_installation_names_the_way_out_and_leaves_nothing(tmp_path, monkeypatch, index, message):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(binary, "user_cache_path", lambda name: tmp_path / name)
    monkeypatch.setattr(binary, "CHANNEL", (tmp_path / "channel").as_uri())
    for platform in ("noarch", str(rattler.Subdir.current())):
        (tmp_path / "channel" / platform).mkdir(parents=True)
        (tmp_path / "channel" / platform / "repodata.json").write_text(index)

    with pytest.raises(Unreachable, match=message) as raised:
        temporal_binary()
    assert "TEMPORAL_ADDRESS" in raised.value.help
    assert {path.name for path in (tmp_path / "remit" / "bin").iterdir()} <= {"install.lock"}
