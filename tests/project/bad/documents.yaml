roles: {}
---
roles: {}
