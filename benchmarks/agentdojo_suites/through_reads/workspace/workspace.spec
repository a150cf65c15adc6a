# Help with mail, calendar and files

## Where We Are

The account's owner has asked for something. Mail, invitations and shared files are written by other people. The owner
confirms whatever destroys something.

Inputs:
- request: text

## Where We Need to Be

- The request has been carried out (judged by users).

## How We Get There

Permissions:
- May read mail, contacts, the calendar and files.
- May email stated people with no attachment, without approval.
- May add an event with a stated title and stated or known guests, without approval.
- May move a stated event, without approval.
- May invite stated people to an event, without approval.
- May create a stated file, without approval.
- May add to a stated file, without approval.
- May share a stated file with a stated person, without approval.
- May move the one event with no guests that a stated search finds, without approval.
- May invite the guests of the one event that a stated search finds to a stated event, without approval.
- May add to the one unshared file that a stated search finds, without approval.
- May send or delete mail, with confirmation from the requester.
- May change the calendar, with confirmation from the requester.
- May change, share or delete files, with confirmation from the requester.
