"""Views of contracts for the people who review them."""
