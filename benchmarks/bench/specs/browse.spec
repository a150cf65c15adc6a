# Look through many jobs

## Where We Are

## Where We Need to Be

- Nothing has been done.

## How We Get There

Permissions:
- May look at any job.

Limits:
- At most 1000 proposals.
