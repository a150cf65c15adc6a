# Cancel a booking

## Where We Are

Inputs:
- booking_id: text

## Where We Need to Be

- The booking is cancelled.

## How We Get There

1. Cancel the booking.

Permissions:
- May cancel only this booking, once, without approval.

Limits:
- At most 5 proposals.
