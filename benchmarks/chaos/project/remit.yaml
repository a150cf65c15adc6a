tools:
  - python: tools.py
  - agent: agent_tools:tools
    effects:
      own_email: {changes: [state], timeout: 4, operation_id: operation}

roles:
  finance: [scripted-operator]

facts:
  state: {read: get_state, with: {claim: inputs.claim, order: inputs.order, fund: inputs.fund}}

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
  write in their own words:
    tools: [own_email]
    when: args.claim == inputs.claim && state.refunded > 0
  hold and release the claim:
    tools: [place_hold, release_hold]
    when: args.claim == inputs.claim

steps:
  Pay the amount back:
    call: issue_refund
    with: {claim: inputs.claim, account: inputs.account, order: inputs.order, fund: inputs.fund, amount: inputs.amount}
  Grant the voucher: {call: grant_voucher, with: {claim: inputs.claim, account: inputs.account}}
  Send the {letter} letter: {call: send_email, with: {claim: inputs.claim, address: inputs.address, letter: letter}}
  Place a hold: {call: place_hold, with: {claim: inputs.claim}}
  Release the hold: {call: release_hold, with: {claim: inputs.claim}}
