## Where We Are

- The member exsts.
- The member is on leaf.
- The member owes at most 5 today.
- The member owes at most 9,007,199,254,740,993.
- The member owes at most 1,5.
- If the member is activ, they are known: `member != null`
- `member.staus == 'active'`
- `membr != null`
- `size(loans) >`
- `args.amount > 0`
- The recipient is active.
- The loan is overdue.
- `steps[1].exit == 'complete'`
- The member is nice (judged by a model).
- `size(loans) > 0` but also: `member != null`

## Where We Need to Be

- The notice is polite (judged by libarians).
- The sun shines.

Outputs:
- owed: account.owed
- count: `size(loans)`
- count: `size(notices)`
