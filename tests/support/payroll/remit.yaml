tools:
  - python: tools.py
facts:
  log: {read: entries}
  due: {read: listed, with: {name: "'due'"}}
  locks: {read: listed, with: {name: "'locks'"}}
  barred: {read: listed, with: {name: "'barred'"}}
conditions:
  The payer is told {text}:
    check: "('tell ' + text) in log"
    finally: {call: tell, with: {text: text}}
steps:
  Pay: {call: pay, with: {account: inputs.account, amount: inputs.amount}}
  Tell: {call: tell, with: {text: inputs.memo}}
  Say hello: {call: tell, with: {text: "'hello'"}}
  Post the count: {call: tell, with: {text: "string(size(log.filter(one, one.startsWith('pay'))))"}}
  Grant: {call: grant, with: {account: inputs.account}}
  Revoke: {call: revoke, with: {account: inputs.account}}
  Lock: {call: lock, with: {account: inputs.account}}
  Unlock: {call: unlock, with: {account: inputs.account}}
  Pay B and tell:
    - {call: pay, with: {account: "'B'", amount: inputs.amount}}
    - {call: tell, with: {text: inputs.memo}}
  Pay and tell:
    - {call: pay, with: {account: inputs.account, amount: inputs.amount}}
    - {call: tell, with: {text: inputs.memo}}
  Pay B and pay:
    - {call: pay, with: {account: "'B'", amount: inputs.amount}}
    - {call: pay, with: {account: inputs.account, amount: "7"}}
roles:
  finance: [ana, bo]
  desk: [lea]
  clerks: [sam]
