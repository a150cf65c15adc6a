tools:
  - pyton: tools.py
  - tools.py
