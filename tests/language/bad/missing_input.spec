## Where We Need to Be

- The member has been told.

## How We Get There

1. Run [Fine](fine.spec).
