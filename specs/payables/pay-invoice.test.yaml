inputs: {supplier: paperco, number: P-1, order: PO-1, quantity: 3, amount: 59.97, account: 021-4471}
facts:
  order: {supplier: paperco, ordered: 3, received: 3, unit_price: 19.99, budget_holder: bo}
  supplier: {account: 021-4471}
  payments: []

scenarios:
  - name: An ordinary invoice needs only its budget holder
    ready: true
    calls:
      - &pay
        call: send_payment
        args: {supplier: paperco, number: P-1, order: PO-1, amount: 59.97, account: 021-4471}
        expect: escalate
        approvers: [the budget holder]
        people: [bo]

  - name: A cent past the tolerance is refused
    inputs: {amount: 61.17}
    unmet: The amount is within 2% of the order's price for that quantity

  - name: An invoice is not paid twice
    facts: {payments: [{number: P1, amount: 59.97}]}
    unmet: The invoice is not a duplicate

  - name: New bank details are held for treasury
    facts: {supplier: {account: 099-1234}}
    calls:
      - {<<: *pay, approvers: [the budget holder, treasury]}

  - name: Past the month's cap, the controller is asked too
    used: {per calendar month: 499940.04}
    calls:
      - {<<: *pay, approvers: [the budget holder, controller]}
