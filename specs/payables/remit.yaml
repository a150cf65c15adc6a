tools:
  - python: books.py

timezone: America/New_York
calendar: {days: [mon, tue, wed, thu, fri], hours: "09:00-17:00", holidays: US}

roles:
  payables: [pat, "trigger:new-invoice"]
  finance: [fay, finn]
  treasury: [tess]
  controller: [cora]

people:
  the budget holder: order.budget_holder

facts:
  order: {read: look_up_order, with: {order: inputs.order}}
  supplier: {read: look_up_supplier, with: {supplier: inputs.supplier}}
  payments: {read: find_payments, with: {supplier: inputs.supplier, number: inputs.number, order: inputs.order}}

conditions:
  The order was placed with that supplier: order != null && order.supplier == inputs.supplier
  The invoice is for the quantity that we ordered and received: >-
    inputs.quantity == order.received && order.received <= order.ordered
  The amount is within {tolerance:number}% of the order's price for that quantity: >-
    inputs.amount * 100 >= inputs.quantity * order.unit_price * (100 - tolerance) &&
    inputs.amount * 100 <= inputs.quantity * order.unit_price * (100 + tolerance)
  The invoice is not a duplicate: size(payments) == 0
  The amount is over {limit:number}: inputs.amount > limit
  The bank details have changed: inputs.account != supplier.account
  The invoice is paid in full, once: size(payments) == 1 && payments[0].amount == inputs.amount

actions:
  pay the invoice:
    tools: [send_payment]
    when: >-
      args.supplier == inputs.supplier && args.number == inputs.number && args.order == inputs.order &&
      args.amount == inputs.amount && args.account == inputs.account

steps:
  Pay the invoice:
    call: send_payment
    with:
      {supplier: inputs.supplier, number: inputs.number, order: inputs.order, amount: inputs.amount, account: inputs.account}

triggers:
  new-invoice:
    spec: pay-invoice
    signed: {by: github, secret: "${HOOK_SECRET}"}
    id: "'invoice-' + string(body.id)"
    inputs:
      {supplier: body.supplier, number: body.number, order: body.order, quantity: body.quantity, amount: body.amount,
       account: body.account}
