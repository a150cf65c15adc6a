## Where We Are

The member exists.

Some context comes first.
The member is active.

    `account.owed < 5`

- The member exists.
  It owes little: `account.owed < 5`

Inputs:

member_id: text

## Where We Need to Be

- The member has been told.
The notice is polite (judged by a model).

## How We Get There

1. Listen to the member
May not bar the member.
2. May not charge up to 5.

Be kind. May not bar the member.

Permissions: May not bar the member.

Permissions:

May do something unheard of.

-May not bar the member.

<li>May not bar the member.</li>

| May not bar the member |

```
- At most 3 proposals.
```

Verification failure: undo.

### At most 3 proposals
