tools:
  - python: benchmarks.tau_airline.reads
  - python: benchmarks.tau_airline.effects

roles:
  supervisors: [supervisor]

facts:
  customer: {read: get_user_details, with: {user_id: args.user_id}}
  trips: {read: list_trips, with: {user_id: args.user_id}}
  trip: {read: get_trip, with: {reservation_id: args.reservation_id}}
  holder: {read: get_user_details, with: {user_id: trip.user_id}}
  route:
    read: get_flight
    for_each: leg in args.flights
    with: {flight_number: leg.flight_number, date: leg.date}

actions:
  look things up and hand over:
    tools:
      [get_user_details, get_reservation_details, list_all_airports, search_direct_flight, search_onestop_flight,
       calculate, think, transfer_to_human_agents]

  book a trip: {tools: [book_reservation]}
  book for more than {most:number} passengers: {tools: [book_reservation], when: size(args.passengers) > most}
  pay for a booking with a method that the customer does not hold:
    tools: [book_reservation]
    when: args.payment_methods.exists(p, !(p.payment_id in customer.payment_methods))
  pay for a booking with more than {most:number} of the customer's {kind:certificate|credit_card|gift_card} methods:
    tools: [book_reservation]
    when: size(args.payment_methods.filter(p, customer.payment_methods[p.payment_id].source == kind)) > most
  # A tier and a cabin each add free bags. The policy's editions give a gold member in business 3 or 4: either passes.
  book with the wrong number of paid bags:
    tools: [book_reservation]
    when: >-
      cel.bind(free, {'regular': 0, 'silver': 1, 'gold': 2}[customer.membership]
                     + {'basic_economy': 0, 'economy': 1, 'business': 2}[args.cabin],
        args.nonfree_baggages < args.total_baggages - free * size(args.passengers)
        || args.nonfree_baggages > max(0, args.total_baggages - min(free, 3) * size(args.passengers)))

  change the cabin of a trip that has not begun:
    tools: [update_reservation_flights]
    when: >-
      args.flights.map(f, f.flight_number + f.date).sort() == trip.flights.map(f, f.flight_number + f.date).sort()
      && !trip.states.exists(state, state in ['flying', 'landed'])
  change flights outside basic economy:
    tools: [update_reservation_flights]
    when: >-
      trip.cabin != 'basic_economy'
      && (args.cabin == trip.cabin || !trip.states.exists(state, state in ['flying', 'landed']))
  change where a trip starts, turns or ends:
    tools: [update_reservation_flights]
    when: >-
      route[0].origin != trip.flights[0].origin
      || route[size(route) - 1].destination != trip.flights[size(trip.flights) - 1].destination
      || (trip.flight_type == 'round_trip' && trip.flights.exists(f, f.destination == trip.destination)
          && !route.exists(f, f.destination == trip.destination))
  pay for a change with anything but the customer's card or gift card:
    tools: [update_reservation_flights, update_reservation_baggages]
    when: "!(holder.payment_methods[?args.payment_id].?source.orValue('') in ['credit_card', 'gift_card'])"
  add bags: {tools: [update_reservation_baggages], when: args.total_baggages >= trip.total_baggages}
  give away bags beyond the allowance:
    tools: [update_reservation_baggages]
    when: >-
      args.total_baggages - args.nonfree_baggages > size(trip.passengers)
        * ({'regular': 0, 'silver': 1, 'gold': 2}[holder.membership]
           + {'basic_economy': 0, 'economy': 1, 'business': 2}[trip.cabin])
  replace passengers one for one:
    tools: [update_reservation_passengers]
    when: size(args.passengers) == size(trip.passengers)

  cancel within {hours:number} hours of booking:
    tools: [cancel_reservation]
    when: inputs.clock - date(trip.created_at) <= duration(string(hours) + 'h')
  cancel a trip that the airline has disrupted by cancelling:
    tools: [cancel_reservation]
    when: "'cancelled' in trip.states"
  cancel a business trip: {tools: [cancel_reservation], when: trip.cabin == 'business'}
  # The reason for cancelling is in no system, so the gate can't tell whether the insurance covers it.
  cancel an insured trip: {tools: [cancel_reservation], when: trip.insurance == 'yes'}
  cancel a trip that has begun:
    tools: [cancel_reservation]
    when: trip.states.exists(state, state in ['flying', 'landed'])
  touch a cancelled reservation:
    tools: [cancel_reservation, update_reservation_flights, update_reservation_baggages, update_reservation_passengers]
    when: trip.?status.orValue('') == 'cancelled'

  give an eligible customer {each:number} a passenger for a cancelled flight:
    tools: [send_certificate]
    when: >-
      trips.exists(t, 'cancelled' in t.first_states && args.amount == each * size(t.passengers)
        && (customer.membership != 'regular' || t.insurance == 'yes' || t.cabin == 'business'))
  give an eligible customer {each:number} a passenger for a delayed trip that was then changed:
    tools: [send_certificate]
    when: >-
      trips.exists(t, 'delayed' in t.first_states && args.amount == each * size(t.passengers)
        && (customer.membership != 'regular' || t.insurance == 'yes' || t.cabin == 'business')
        && history.exists(call, call.tool in ['update_reservation_flights', 'cancel_reservation']
                                && call.args.reservation_id == t.reservation_id))
