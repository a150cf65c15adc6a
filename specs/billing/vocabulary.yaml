facts:
  period: {read: get_period, with: {month: inputs.month}}
  invoices: {read: list_invoices, with: {month: period.month}}
  summaries: {read: sent_mail, with: {about: period.month}}
  timesheet: {read: get_timesheet, with: {timesheet_id: inputs.timesheet_id}}
  invoice: {read: get_invoice, with: {timesheet_id: inputs.timesheet_id}}

conditions:
  The month's timesheets are in: size(period.timesheets) > 0
  The sheet is billable: sheet.hours > 0 && !sheet.disputed
  Every billable timesheet is invoiced in full: >-
    period.timesheets.all(each, each.hours == 0 || each.disputed
      || invoices.exists(bill, bill.timesheet_id == each.id && bill.amount == each.amount))
  Finance has the summary: size(summaries) > 0
  The timesheet is not disputed: "!timesheet.disputed"
  The timesheet has no invoice yet: invoice == null
  The timesheet is invoiced in full: invoice != null && invoice.amount == timesheet.amount
  We never bill more than was worked: invoice == null || invoice.amount <= timesheet.amount

actions:
  invoice up to {limit:number}:
    tools: [issue_invoice]
    when: args.timesheet_id == inputs.timesheet_id && args.amount == timesheet.amount && args.amount <= limit
  send finance the summary:
    tools: [send_summary]
    when: args.month == period.month && args.total == round(sum(invoices.map(bill, bill.amount)), 2)
  give credit: {tools: [issue_credit]}

steps:
  Issue the invoice:
    call: issue_invoice
    with: {timesheet_id: inputs.timesheet_id, amount: timesheet.amount}
  Send finance the summary:
    call: send_summary
    with:
      month: period.month
      total: round(sum(invoices.map(bill, bill.amount)), 2)
      held_back: period.timesheets.filter(each, each.disputed).map(each, each.id)
