## Where We Need to Be

- The member has been told.

## How We Get There

1. Run [Notify](notfy.spec).
2. Run [Notify](notify.spec) with membr_id = `member.id`.
3. Run [Notify](notify.spec) twice.
4. Run notify.spec.
5. If the moon is full, tell the member.
6. For each member in `loans`, run [Notify](notify.spec).
7. For each loan in `loans` where `loan.overdu`, run [Notify](notify.spec).
8. Repeat [Notify](notify.spec) until the member exists.
9. Wait until the member exists.
10. Wait until `steps[10].exit == 'complete'`, at most 1 day.
11. Wait until `steps[0].exit == 'complete'`, at most 1 day.
12. Wait until `steps[1].exti == 'complete'`, at most 1 day.
13. Ask libarians to sign.
14. Run [Myself](steps.spec).
