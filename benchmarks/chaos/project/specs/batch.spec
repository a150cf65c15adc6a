# Settle two claims

## Where We Are

Inputs:
- claims: list of text
- accounts: list of text
- orders: list of text
- funds: list of text
- amounts: list of number
- address: text

## Where We Need to Be

- Both are settled: `steps[1].all(one, one.exit == 'complete')`

## How We Get There

1. For each n in `[0, 1]`, run [Claim](claim.spec) with claim = `inputs.claims[n]`, account = `inputs.accounts[n]`,
   order = `inputs.orders[n]`, fund = `inputs.funds[n]` and amount = `inputs.amounts[n]`.

Failure:
- Failed step: continue.
- Verification failure: fail.
