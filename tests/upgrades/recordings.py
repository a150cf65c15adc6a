"""The files that each release leaves here, and whole projects packed into them."""

import json
import lzma
import sqlite3
import warnings
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from alembic import command
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from sqlalchemy import MetaData, create_engine, make_url

from remit.ledger import schema

HERE = Path(__file__).parent
RELEASE = version("remit")
SOURCES = (".spec", ".yaml", ".py", ".sql", ".jsonl")


def keep(path, value):
    """Text is written as it is, and anything else as JSON. A file that exists was released, and stays."""
    content = (value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))).encode()
    path.parent.mkdir(exist_ok=True)
    try:
        with path.open("xb") as file:
            file.write(lzma.compress(content) if path.suffix == ".xz" else content)
    except FileExistsError:
        warnings.warn(f"{path.name} exists, and was left as it is", stacklevel=2)


def load(path):
    content = path.read_bytes()
    return json.loads(lzma.decompress(content) if path.suffix == ".xz" else content)


def of_each_release(folder):
    return {path.name.removesuffix(".json.xz"): load(path) for path in sorted(HERE.glob(f"{folder}/*.json.xz"))}


def paths(value, above=""):
    """The name of each field at any depth."""
    if isinstance(value, list):
        for item in value:
            yield from paths(item, above)
    for name, item in value.items() if isinstance(value, dict) else ():
        yield above + name
        yield from paths(item, f"{above}{name}.")


def give_known_key(root, number=0):
    """Returns the public key."""
    key = Ed25519PrivateKey.from_private_bytes(bytes([number] * 32))
    (root / ".remit").mkdir(exist_ok=True)
    (root / ".remit/signing.key").write_bytes(key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()))
    return key.public_key().public_bytes_raw().hex()


def sources(root):
    found = (path for path in sorted(root.rglob("*")) if path.suffix in SOURCES)
    return {path.relative_to(root).as_posix(): path.read_text() for path in found}


def write_sources(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def pack(driver):
    """The shop's files, its own database and its ledger, as they are at this moment."""
    tables = MetaData()
    with driver.deps.ledger.reading() as db:
        tables.reflect(db)
        rows = {name: [dict(row) for row in db.execute(t.select()).mappings()] for name, t in tables.tables.items()}
    with closing(sqlite3.connect(driver.shop.root / "shop.db")) as db:
        shop = "\n".join(db.iterdump())
    (revision,) = rows.pop(schema.VERSION_TABLE)
    return {"files": sources(driver.shop.root), "shop": shop, "schema": revision["version_num"], "ledger": rows}


def unpack(packed, shop, url=None):
    """Into a shop that has no ledger yet. The ledger keeps its old schema until Remit opens it."""
    write_sources(shop.root, packed["files"])
    give_known_key(shop.root)
    (shop.root / "shop.db").unlink()
    with closing(sqlite3.connect(shop.root / "shop.db")) as db:
        db.executescript(f"pragma synchronous = off; {packed['shop']}")
    engine = create_engine(
        make_url(url).set(drivername="postgresql+psycopg") if url else f"sqlite:///{shop.root}/.remit/ledger.db"
    )
    tables = MetaData()
    with engine.begin() as db:
        command.upgrade(schema.alembic_config(db), packed["schema"])
        tables.reflect(db)
        for name, rows in packed["ledger"].items():
            if rows:
                assert rows[0].keys() == set(tables.tables[name].c.keys()), "a released migration was edited"
                db.execute(tables.tables[name].insert(), rows)
    engine.dispose()
