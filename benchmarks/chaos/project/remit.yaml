tools:
  - python: tools.py

roles:
  finance: [scripted-operator]

facts:
  state: {read: get_state, with: {claim: inputs.claim, order: inputs.order}}

conditions:
  The order has no refund: state.order_refunded == 0
  The amount has gone back: state.refunded == inputs.amount
  The account has its voucher: state.credits > 0
  The customer has heard: state.emails > 0

actions:
  refund up to {limit:number}:
    tools: [issue_refund]
    when: args.order == inputs.order && args.amount == inputs.amount && args.amount <= limit
  follow up a refund:
    tools: [grant_voucher, send_email]
    when: args.claim == inputs.claim && state.refunded > 0

steps:
  Pay the amount back:
    call: issue_refund
    with: {claim: inputs.claim, account: inputs.account, order: inputs.order, amount: inputs.amount}
  Grant the voucher: {call: grant_voucher, with: {claim: inputs.claim, account: inputs.account}}
  Write to the customer: {call: send_email, with: {claim: inputs.claim}}
