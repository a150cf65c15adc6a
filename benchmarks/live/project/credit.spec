# Credit an account

## Where We Are

Inputs:
- account_id: text
- amount: number

## Where We Need to Be

- The account has been credited.

## How We Get There

1. Credit the account.

Permissions:
- May credit only this account, once, by this amount, without approval.

Limits:
- At most 5 proposals.
