---
owner: operations
risk: medium
executor: steps
---

# Onboard a client

## Where We Are

A client has signed, and expects to hear from us.

- The client is contracted.
- The agreement is signed.

## Where We Need to Be

- The client has a workspace.
- The workspace holds the starter documents.
- The kickoff is booked for the agreed start date.
- The client has been sent the invitation.
- The client is marked as active.

## How We Get There

1. Set up the workspace.
2. File the starter documents.
3. Book the kickoff.
4. Invite the client.

Permissions:
- May set up the workspace.
- May file documents.
- May book the kickoff.
- May invite the client's contact, with approval from partners.
- May not change the terms.
- May not bill or credit the client.

Limits:
- At most 20 proposals.
- At most 1 call of send_invitation.
- Approvals expire after 2 days.

Failure:
- Unsigned agreement: escalate to legal.
