# Reschedule a meeting

## Where We Are

- The meeting is still on.

Inputs:
- id: text
- slot: text, asked when needed

## Where We Need to Be

- The meeting is in its new slot.
- The guest has been invited again.

## How We Get There

1. Read the meeting.
2. Move it to the slot that was asked for.
3. Invite the guest again.

Permissions:
- May move the meeting to the requested slot in working hours when the meeting is internal.
- May move the meeting to the requested slot in working hours, with confirmation from the requester.
- May invite the guest when the meeting is in its new slot, without approval.
- May not call `delete_meeting`.

Limits:
- At most 1 call of move_meeting.
- At most 1 call of send_invitation.
- At most 15 proposals.
