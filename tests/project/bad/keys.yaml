condtions:
  It is fine: "true"
roles:
  desk: [ida]
  desk: [jon]
timezone: Europe/Olso
trust_signals: perhaps
lease_wait: soon
publishing: {approver: dsk}
include: [missing.yaml]
suspend_on: [broken invarient]
