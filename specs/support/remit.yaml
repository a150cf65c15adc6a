tools:
  # The three agents have the same tools. Name the one that you use: langgraph_agent:tools, or openai_agent:tools.
  - agent: pydantic_agent:tools
    reads: [get_order]
    effects:
      issue_refund:
        resource: "'order:' + args.order_id"
  - python: shop.py

roles:
  support: [sam, sue]
  finance: [ana, ari]

facts:
  order: {read: read_order, with: {order_id: args.order_id}}

conditions:
  the order is the customer's: order.customer == inputs.customer

actions:
  look up an order: {tools: [get_order]}
  refund up to ${amount:number}:
    tools: [issue_refund]
    when: args.amount > 0 && args.amount <= amount && args.amount <= order.total - order.refunded
