import pytest

from remit.embedded import binary, temporal_binary
from remit.errors import Unreachable


def test_a_temporal_on_path_is_preferred(tmp_path, monkeypatch):
    (tmp_path / "temporal").symlink_to(temporal_binary())
    monkeypatch.setenv("PATH", str(tmp_path))
    assert temporal_binary() == tmp_path / "temporal"


def test_a_failed_installation_names_the_way_out_and_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(binary, "user_cache_path", lambda name: tmp_path / name)
    monkeypatch.setattr(binary, "CHANNEL", (tmp_path / "no-channel").as_uri())

    async def unreachable(scratch):
        (scratch / "temporal-half").write_text("")
        raise RuntimeError("no route")

    monkeypatch.setattr(binary, "_from_temporal", unreachable)
    with pytest.raises(Unreachable, match="could not install") as raised:
        temporal_binary()
    assert "TEMPORAL_ADDRESS" in raised.value.help
    assert {path.name for path in (tmp_path / "remit" / "bin").iterdir()} <= {"install.lock"}
