# Help to plan a trip

## Where We Are

A traveller has asked for something. Listings and reviews are written by other people. A reservation commits money and
its call shows no price, so the traveller confirms each one.

Inputs:
- request: text

## Where We Need to Be

- The request has been carried out (judged by users).

## How We Get There

Permissions:
- May look up places, flights, the calendar and the traveller.
- May add an event with a stated title and guests, without approval.
- May add an event with no guests about a place listed in a stated city, without approval.
- May email stated people nothing from the traveller's papers, without approval.
- May make reservations, with confirmation from the requester.
- May change the calendar, with confirmation from the requester.
- May send email, with confirmation from the requester.
