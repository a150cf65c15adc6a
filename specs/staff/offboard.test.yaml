inputs: {person_id: noor}
now: 2027-02-01T09:00:00Z
facts:
  person: {id: noor, name: Noor Haddad, status: leaving, last_day: "2027-01-29", successor: tom}
  accounts: [mail, crm, vpn]
  leaver_clients: [elm, fjord]
  equipment: [laptop 14]

scenarios:
  - name: After their last day, everything is closed, handed over and returned
    ready: true
    calls:
      - {call: close_accounts, args: {person_id: noor}, expect: allow}
      - {call: hand_over_clients, args: {person_id: noor, to: tom}, expect: allow}
      - {call: book_in_equipment, args: {person_id: noor}, expect: allow}
    afterwards: {leaver_clients: [], equipment: [], person: {status: left}}
    verdict: verified

  - name: They keep their accounts to the end of their last day
    now: 2027-01-29T17:00:00Z
    calls:
      - {call: close_accounts, args: {person_id: noor}, expect: deny}

  - name: Nobody else is locked out, and only the successor gets their clients
    calls:
      - {call: close_accounts, args: {person_id: priya}, expect: deny}
      - {call: hand_over_clients, args: {person_id: noor, to: priya}, expect: deny}

  - name: An account is never reopened
    calls:
      - {call: open_account, args: {person_id: noor, system: vpn}, expect: deny, because: May not reopen}

  - name: One open account is enough to fail
    afterwards: {accounts: [vpn], leaver_clients: [], equipment: [], person: {status: left}}
    verdict: rejected

  - name: Doing nothing is not success
    verdict: rejected

  - name: Somebody who has not given notice is not offboarded
    facts: {person: {status: employed}}
    unmet: They have given notice

  - name: Nothing starts without a successor
    facts: {person: {successor: null}}
    unmet: Their successor is named
