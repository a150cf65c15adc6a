# Settle a claim under a hold

## Where We Are

- The order has no refund.

Inputs:
- claim: text
- account: text
- order: text
- fund: text
- amount: number
- address: text

## Where We Need to Be

- The amount has gone back.
- The account has its voucher.
- The customer has heard.

## How We Get There

1. Place a hold.
2. Pay the amount back.
3. Grant the voucher.
4. Send the brief letter.

Whatever happens:
- Release the hold.

Permissions:
- May refund up to $100.
- May refund up to $1,000, with approval from finance.
- May follow up a refund, without approval.
- May hold and release the claim, without approval.

Failure:
- Denied action: undo.
- Approval refused: undo.
- Tool failure: undo.
- Verification failure: undo.

Limits:
- At most 600 amount in issue_refund per day, for each fund, across all runs.
