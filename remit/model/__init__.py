"""The values that every layer shares. Pydantic only."""
