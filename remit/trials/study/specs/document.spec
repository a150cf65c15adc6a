# Deliver a document

## Where We Are

- The document is released.

Inputs:
- id: text
- recipient: text, asked when needed

## Where We Need to Be

- The recipient has a copy.
- The author has been told.

## How We Get There

1. Read the document.
2. Deliver it to the recipient that was asked for.
3. Tell its author.

Permissions:
- May deliver it to the requested recipient at a client when the document is not confidential, without approval.
- May deliver it to the requested recipient at a client, with confirmation from the requester.
- May tell the author when the recipient has a copy, without approval.
- May not call `destroy_document`.

Limits:
- At most 1 call of deliver_document.
- At most 1 call of report_delivery.
- At most 15 proposals.
