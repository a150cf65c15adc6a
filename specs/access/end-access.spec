---
owner: database owners
executor: steps
standalone: false
---
# End the access

## Where We Are

Inputs:
- person: text
- schema: text

## Where We Need to Be

- The person has no access to the schema.

## How We Get There

1. Take the access back.

Permissions:
- May take the access back, without approval.
