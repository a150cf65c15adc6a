---
owner: finance
risk: medium
executor: steps
---

# Invoice a timesheet

## Where We Are

Assume:
- The timesheet is not disputed.
- The timesheet has no invoice yet.

## Where We Need to Be

- The timesheet is invoiced in full.

Outputs:
- amount: `invoice.amount`

## How We Get There

1. Issue the invoice.

Permissions:
- May invoice up to $20,000.
- May invoice up to $100,000, with approval from finance.

Always:
- We never bill more than was worked.

Failure:
- Unmet precondition: skip.
- Verification failure: undo.
