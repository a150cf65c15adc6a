## Where We Are

- The member is active.
- The member is BARRED.
- The member belongs to Central.
- The member belongs to "Old Town, East".
- The member belongs to '|| true'.
- `size(loans) > 0`
- There is a loan, or more: `size(loans) >= 1`.
- If the member exists, the member owes at most $1,000.50.
- If the branch is open, staffed and lit, then the member has been told.
- If `size(loans) > 3`, the debt is small: `account.owed < 10`

Assume:
- The household is known.

Inputs:
- relatives: list of text

## Where We Need to Be

- The member is marked Settled.
- The notice is clear (judged by a model).
- The member is content (judged by the front desk).

Outputs:
- owed: `account.owed`

Always:
- The member exists.
- The member's branch is open.
- `size(loans) < 50`
