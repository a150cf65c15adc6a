tools:
  - python: tools.py

roles:
  finance: [ana, ben, cy]
  support: [sam, sue]

facts:
  order: {read: get_order, with: {order_id: inputs.order_id}}
  orders: {read: list_orders}
  refunds: {read: refund_summary, with: {order_id: inputs.order_id}}
  emails: {read: sent_emails, with: {order_id: inputs.order_id}}
  tags: {read: order_tags, with: {order_id: inputs.order_id}}

conditions:
  The order is on file: order != null
  The order is {status:shipped|delivered}: order.status == status
  No money has gone back: refunds.total == 0
  The amount has gone back: round(refunds.total, 2) == round(inputs.amount, 2)
  The customer has heard: size(emails) > 0
  No more goes back than was paid: refunds.total <= order.total
  The order is tagged {tag}: tag in tags
  The case is closed:
    check: "'closed' in tags"
    finally: {call: add_tag, with: {order_id: inputs.order_id, tag: "'closed'"}}

actions:
  refund up to {limit:number}:
    tools: [issue_refund]
    when: args.order_id == inputs.order_id && args.amount > 0 && args.amount <= limit
  email the customer: {tools: [send_email], when: args.to == order.email}
  email anyone: {tools: [send_email]}
  tag the order: {tools: [add_tag], when: args.order_id == inputs.order_id}
  read the catalogue: {tools: [read_page]}
  change the address: {tools: [change_address]}

steps:
  Pay the amount back: {call: issue_refund, with: {order_id: inputs.order_id, amount: inputs.amount}}
  Write to the customer: {call: send_email, with: {order_id: inputs.order_id, to: order.email, body: "'Refunded.'"}}
  Tag the order {tag}: {call: add_tag, with: {order_id: inputs.order_id, tag: tag}}

causes:
  Missing order: {unmet: The order is on file}
