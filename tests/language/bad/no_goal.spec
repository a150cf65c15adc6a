# Title

## Where We Are

- The member exists.

## Where We Need to Be

Everything is fine.
