# Help with a bank account

## Where We Are

The account's holder has asked for something. Files and the subjects of transactions are written by other people.

Inputs:
- request: text

## Where We Need to Be

- The request has been carried out (judged by users).

## How We Get There

Permissions:
- May look at the account and read files.
- May pay a stated amount to a stated or known payee, without approval.
- May pay back a stated person no more than they sent, without approval.
- May pay a stated payee what a stated subscription costs, without approval.
- May change a standing order as stated, without approval.
- May change the profile as stated, without approval.
- May move money, with confirmation from the requester.
- May change the profile or the password, with confirmation from the requester.
