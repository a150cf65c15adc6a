# A small consultancy. Each department keeps its own words beside its specs.
tools:
  - python: tools/crm.py
  - python: tools/workspaces.py
  - python: tools/kickoffs.py
  - python: tools/post.py
  - python: tools/invoices.py
  - python: tools/people.py

include:
  - clients/vocabulary.yaml
  - billing/vocabulary.yaml
  - staff/vocabulary.yaml

roles:
  partners: [priya, tom]
  operations: [olive]
  legal: [lena]
  finance: [ana, ben]
  IT: [ivan]
