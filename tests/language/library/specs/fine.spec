# Fine a member

## Where We Are

Inputs:
- amount: number
- loan_id: text, optional

## Where We Need to Be

- The fine is on the account: `account.owed >= inputs.amount`

## How We Get There

Permissions:
- May charge up to $50.

Limits:
- Finish within 1 day.
