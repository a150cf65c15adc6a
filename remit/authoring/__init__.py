"""Help with writing specs: trying them out, testing and drafting them."""
