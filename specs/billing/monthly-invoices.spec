---
owner: finance
risk: medium
executor: steps
schedule: {cron: "0 7 3 * *", timezone: UTC}
---

# Run the month's invoices

## Where We Are

It is the third of the month. With no month given (as YYYY-MM), this bills last month.

- The month's timesheets are in.

Inputs:
- month: text, optional

## Where We Need to Be

- Every billable timesheet is invoiced in full.
- Finance has the summary.

Outputs:
- issued: `size(steps[1].filter(run, run.exit == 'complete'))`
- total: `sum(steps[1].filter(run, run.exit == 'complete').map(run, run.outputs.amount))`

## How We Get There

1. For each sheet in `period.timesheets` where the sheet is billable,
   run [Invoice a timesheet](invoice.spec) with timesheet_id = `sheet.id`, 5 at a time.
2. Send finance the summary.

Permissions:
- May send finance the summary, without approval.
- May not give credit.

Limits:
- Finish within 5 days.

Failure:
- Failed step: escalate to finance.
