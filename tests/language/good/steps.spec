## Where We Are

Inputs:
- member_id: text

## Where We Need to Be

- Every fine went through: `steps[4].all(fine, fine.exit == 'complete')`

## How We Get There

1. Run [Notify](../library/specs/notify.spec).
2. Run [Fine](fine.spec) with amount = `5`, loan_id = `'L1, L2'`.
3. If the member is active, run [Notify](notify.spec) with member_id = `member.id`.
4. For each loan in `loans` where the loan is overdue, run [Fine](fine.spec) with amount = `1` and loan_id = `loan.id`, 20 at a time.
5. In parallel, run [Notify](notify.spec) and [Fine](fine.spec) with amount = `size(steps[4])`.
6. Repeat [Notify](notify.spec) until the member owes at most 0, at most 3 times, 2 days apart.
7. Wait until the branch is open, staffed and lit, at most 14 days.
8. Ask librarians to countersign the card.
9. If `steps[1].exit == 'complete'`, check the result.
10. Ask the member's family to call.

Permissions:
- May not call `send_notice` when `args.urgent`.

Always:
- The member owes at most 100.
- `size(notices) < 9`
