"""Descriptions of contracts, for the people who review them."""
