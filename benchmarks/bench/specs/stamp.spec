# Stamp a job

## Where We Are

## Where We Need to Be

- The job is stamped.

## How We Get There

1. Stamp it.

Permissions:
- May stamp the job, without approval.
