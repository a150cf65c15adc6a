## Where We Are

Inputs:
- note: text, default "Dear member, hello"
- amount: number, default $1,000.50
- copies: integer, optional
- urgent: boolean, default no
- due: date, default 2030-01-31
- at: time, asked when needed
- shelf: one of Fiction, poetry or maps, default fiction
- codes: list of integer, default [1, 2]
- kinds: list of one of a, b, optional

## Where We Need to Be

- The member has been told.
