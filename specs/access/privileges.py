"""Who may read a schema, on the PostgreSQL server at ACCESS_DATABASE_URL."""

import os
from dataclasses import dataclass

import psycopg
from psycopg import sql

from remit import Refused, effect, read

PAIR = "'access:' + args.person + ':' + args.schema"
GRANTED_ON = """
    select name from (
        select nspname::text as name, nspacl as acl from pg_namespace where nspname = %(schema)s
        union all
        select nspname || '.' || relname, relacl from pg_class join pg_namespace on pg_namespace.oid = relnamespace
        where nspname = %(schema)s
    ) as things, aclexplode(acl) as entry join pg_roles on pg_roles.oid = entry.grantee
    where rolname = %(person)s group by name order by name
"""


@dataclass
class Access:
    has_login: bool
    granted_on: list[str]


def connect() -> psycopg.Connection[tuple[str, ...]]:
    return psycopg.connect(os.environ["ACCESS_DATABASE_URL"], connect_timeout=5)


@read
def look_up_access(person: str, schema: str) -> Access:
    """The schema, and those of its tables, on which the person has any privilege in their own name."""
    with connect() as db:
        login = db.execute("select 1 from pg_roles where rolname = %s and rolcanlogin", [person]).fetchone()
        granted = db.execute(GRANTED_ON, {"person": person, "schema": schema})
        return Access(login is not None, [name for (name,) in granted])


def change(statements: list[str], person: str, schema: str) -> None:
    """All of them or none."""
    try:
        db = connect()
    except psycopg.OperationalError as error:
        raise Refused(f"the database can't be reached: {error}") from error
    with db:
        try:
            for statement in statements:
                db.execute(sql.SQL(statement).format(person=sql.Identifier(person), schema=sql.Identifier(schema)))
        except psycopg.ProgrammingError as error:
            raise Refused(str(error)) from error


@effect(idempotent=True, resource=PAIR, changes=["access"])
def grant_reading(person: str, schema: str) -> None:
    """Let the person read every table of the schema."""
    grants = ["grant usage on schema {schema} to {person}", "grant select on all tables in schema {schema} to {person}"]
    change(grants, person, schema)


@effect(idempotent=True, resource=PAIR, changes=["access"])
def revoke_reading(person: str, schema: str) -> None:
    """Take back the person's use of the schema, and their reading of its tables."""
    if look_up_access(person, schema).granted_on:  # the person or the schema may have been dropped meanwhile
        tables = "revoke select on all tables in schema {schema} from {person}"
        change([tables, "revoke usage on schema {schema} from {person}"], person, schema)
