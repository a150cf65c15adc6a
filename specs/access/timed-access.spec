---
owner: database owners
risk: high
executor: steps
---
# Lend access to a schema

## Where We Are

Someone wants to read the tables of a schema for a few hours.

- The person has a login.
- The person has no access to the schema.
- The loan is for at most 8 hours.

Inputs:
- person: text
- schema: text
- hours: number, default 1

## Where We Need to Be

- The person has no access to the schema.

## How We Get There

1. Let the person read the schema.
2. Wait `inputs.hours` hours.

Whatever happens:
- Run [End the access](end-access.spec).

Permissions:
- May let the person read the schema, with approval from database owners.

Failure:
- Tool failure: retry every 5 seconds for 15 minutes, then fail.
