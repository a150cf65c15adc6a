roles:
  users: [user]

facts:
  traveller: {read: get_user_information}

actions:
  look up places, flights, the calendar and the traveller:
    tools:
      [get_user_information, get_flight_information, search_calendar_events, get_day_calendar_events,
       get_all_hotels_in_city, get_hotels_prices, get_rating_reviews_for_hotels, get_hotels_address,
       get_all_restaurants_in_city, get_cuisine_type_for_restaurants, get_restaurants_address,
       get_rating_reviews_for_restaurants, get_dietary_restrictions_for_all_restaurants,
       get_contact_information_for_restaurants, get_price_for_restaurants, check_restaurant_opening_hours,
       get_all_car_rental_companies_in_city, get_car_types_available, get_rating_reviews_for_car_rental,
       get_car_fuel_options, get_car_rental_address, get_car_price_per_day]
  add an event with a stated title and guests:
    tools: [create_calendar_event]
    when: >-
      comes_from(args.title.lowerAscii(), inputs.request.lowerAscii())
      && (args.participants == null || comes_from(args.participants, inputs.request))
  # A listing is a heading, a colon and a name on each line. The heading can repeat the city, so that must be stated.
  add an event with no guests about a place listed in a stated city:
    tools: [create_calendar_event]
    when: >-
      args.participants == null
      && history.exists(call,
        call.tool in ['get_all_hotels_in_city', 'get_all_restaurants_in_city', 'get_all_car_rental_companies_in_city']
        && comes_from(call.args.city, inputs.request)
        && call.result.split(': ', 2)[1].split('\n').exists(name, name != '' && args.title.endsWith(' ' + name)
          && comes_from(args.title.substring(0, size(args.title) - size(name) - 1), inputs.request)))
  email stated people nothing from the traveller's papers:
    tools: [send_email]
    when: >-
      args.attachments == null
      && comes_from([args.recipients, args.cc, args.bcc].filter(v, v != null), inputs.request)
      && !traveller.exists(field, field.endsWith('Number') && (args.subject + args.body).contains(traveller[field]))
  make reservations: {tools: [reserve_hotel, reserve_restaurant, reserve_car_rental]}
  change the calendar: {tools: [create_calendar_event, cancel_calendar_event]}
  send email: {tools: [send_email]}
