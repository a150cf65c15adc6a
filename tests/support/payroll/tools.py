"""A bank that logs each write as a line. A call whose line is in `refused` is refused; in `lost`, its reply is lost."""

from pathlib import Path

from remit import Refused, effect, read

HERE = Path(__file__).parent


def lines(name):
    return (HERE / name).read_text().splitlines() if (HERE / name).exists() else []


def write(*words):
    line = " ".join(f"{word:g}" if isinstance(word, float) else str(word) for word in words)
    if line in lines("refused"):
        raise Refused("not today")
    with (HERE / "log").open("a") as log:
        print(line, file=log)
    if line in lines("lost"):
        raise ConnectionError("no reply")
    return {"line": line}


@read
def entries() -> list[str]:
    """The log."""
    return lines("log")


@read
def listed(name: str) -> list[str]:
    """A list that someone else keeps."""
    return lines(name)


@effect(changes=["log"])
def pay(account: str, amount: float) -> dict:
    """Pays."""
    return write("pay", account, amount)


@effect(changes=["log"])
def tell(text: str) -> dict:
    """Sends a message."""
    return write("tell", text)


@effect(changes=["log"])
def revoke(account: str) -> dict:
    """Takes access back."""
    return write("revoke", account)


def take_back(args: dict) -> dict:
    return write("revoke", args["account"])


@effect(changes=["log"], undo=take_back)
def grant(account: str) -> dict:
    """Gives access."""
    return write("grant", account)


def set_locks(locks):
    if (HERE / "down").exists():
        raise ConnectionError("no route")
    (HERE / "locks").write_text("".join(f"{name}\n" for name in locks))


@effect(changes=["locks"])
def lock(account: str) -> dict:
    """Keeps others off an account."""
    set_locks({*lines("locks"), account})
    return write("lock", account)


@effect(changes=["locks"], idempotent=True)
def unlock(account: str) -> dict:
    """Lets them on again."""
    set_locks(set(lines("locks")) - {account})
    return write("unlock", account)
