## Where We Need to Be

- The member has been told.

## How We Get There

Inputs:
- amount: numbr
- member id: text
- copies: integer, optinal
- due: date, default 01/02/2030
- shelf: one of maps, poetry, default mpas
- note: text
- note: number
- title: text
- fee: number, default $1.000
- fees: list of number, default 1,200.50, 300

Always:
- `inputs.titel != ''`
