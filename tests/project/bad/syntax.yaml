conditions:
  It is fine: "true"
  {who} is told: "true"
