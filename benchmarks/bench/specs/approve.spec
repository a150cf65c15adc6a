# Stamp a job, with approval

## Where We Are

## Where We Need to Be

- The job is stamped.

## How We Get There

1. Stamp it.

Permissions:
- May stamp the job, with approval from finance.

Limits:
- At most 10000000 calls of stamp per day, across all runs.
