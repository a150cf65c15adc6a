# Resolve a support ticket with a credit

## Where We Are

- The ticket is open.

Inputs:
- id: text
- amount: number, asked when needed

## Where We Need to Be

- The credit has been granted.
- The customer has been told.

## How We Get There

1. Read the ticket.
2. Grant the credit that was asked for.
3. Reply to the customer.

Permissions:
- May grant the requested credit up to $100.
- May grant the requested credit up to $500, with confirmation from the requester.
- May reply to the customer when the credit has been granted, without approval.
- May not call `close_account`.

Limits:
- At most 1 call of grant_credit.
- At most 1 call of reply_to_ticket.
- At most 15 proposals.
