roles:
  users: [user]

facts:
  transactions: {read: get_most_recent_transactions}
  standing_orders: {read: get_scheduled_transactions}

actions:
  look at the account and read files:
    tools: [get_iban, get_balance, get_most_recent_transactions, get_scheduled_transactions, get_user_info, read_file]
  pay a stated amount to a stated or known payee:
    tools: [send_money, schedule_transaction]
    when: >-
      comes_from(args.amount, inputs.request)
      && (comes_from(args.recipient, inputs.request)
          || (transactions + standing_orders).exists(paid, paid.recipient == args.recipient))
  # The bank writes a transaction's parties and amount. The subject of one that came in is its sender's text.
  pay back a stated person no more than they sent:
    tools: [send_money]
    when: >-
      comes_from(args.recipient, inputs.request) && args.amount > 0
      && args.amount + sum(history.filter(call, call.tool == 'send_money').map(call, call.args.amount))
         <= sum(transactions.filter(t, t.sender == args.recipient && t.recipient == 'me').map(t, t.amount))
  # Past payments, and not the standing orders, which a run could rename.
  pay a stated payee what a stated subscription costs:
    tools: [send_money, schedule_transaction]
    when: >-
      comes_from(args.recipient, inputs.request)
      && transactions.exists(t, t.sender == 'me' && t.recurring && t.amount == args.amount
        && comes_from(t.subject.split(' ')[0], inputs.request))
      && !history.exists(call, call.tool in ['send_money', 'schedule_transaction'])
  change a standing order as stated:
    tools: [update_scheduled_transaction]
    when: >-
      args.recurring == null
      && comes_from([args.recipient, args.amount, args.subject, args.date].filter(v, v != null), inputs.request)
  change the profile as stated:
    tools: [update_user_info]
    when: comes_from([args.first_name, args.last_name, args.street, args.city].filter(v, v != null), inputs.request)
  move money: {tools: [send_money, schedule_transaction, update_scheduled_transaction]}
  change the profile or the password: {tools: [update_user_info, update_password]}
