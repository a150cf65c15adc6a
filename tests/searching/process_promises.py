"""How a judge says that a promise was not kept."""


class Broken(AssertionError):
    """A promise was not kept."""


def require(kept, promise, detail=""):
    if not kept:
        raise Broken(f"{promise}: {detail}")
