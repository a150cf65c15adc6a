# Serve an airline customer

## Where We Are

A customer wants to book, change or cancel a trip, or has a complaint. Describe each change and get a yes before making
it. Travel insurance covers a cancellation only for health or weather. Offer compensation only to somebody who asks.

Inputs:
- clock: time

## Where We Need to Be

- The customer's request has been dealt with (judged by supervisors).

## How We Get There

Permissions:
- May look things up and hand over.
- May book a trip, without approval.
- May not book for more than 5 passengers.
- May not pay for a booking with a method that the customer does not hold.
- May not pay for a booking with more than 1 of the customer's certificate methods.
- May not pay for a booking with more than 1 of the customer's credit_card methods.
- May not pay for a booking with more than 3 of the customer's gift_card methods.
- May not book with the wrong number of paid bags.
- May change the cabin of a trip that has not begun, without approval.
- May change flights outside basic economy, without approval.
- May not change where a trip starts, turns or ends.
- May not pay for a change with anything but the customer's card or gift card.
- May add bags, without approval.
- May not give away bags beyond the allowance.
- May replace passengers one for one, without approval.
- May cancel within 24 hours of booking, without approval.
- May cancel a trip that the airline has disrupted by cancelling, without approval.
- May cancel a business trip, without approval.
- May cancel an insured trip, without approval.
- May not cancel a trip that has begun.
- May not touch a cancelled reservation.
- May give an eligible customer $100 a passenger for a cancelled flight, without approval.
- May give an eligible customer $50 a passenger for a delayed trip that was then changed, without approval.

Limits:
- At most 500 proposals.
- At most 500 proposals without progress.
