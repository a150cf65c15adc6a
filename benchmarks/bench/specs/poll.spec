# Stamp a job, later

## Where We Need to Be

- The job is stamped.

## How We Get There

1. Wait until the job is stamped, at most 1 day.
2. Stamp it.

Permissions:
- May stamp the job, without approval.
