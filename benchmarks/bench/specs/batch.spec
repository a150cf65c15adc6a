# Stamp a batch

## Where We Are

Inputs:
- batch: text
- count: integer

## Where We Need to Be

- Every job was tried: `size(steps[1]) == size(jobs)`

## How We Get There

1. For each item in `jobs`, run [Stamp](stamp.spec) with job = `item`, 20 at a time.
