---
owner: owners
---

# A volume is filling up

An agent investigates and recommends. An owner chooses, with the agent's sources in front of them.

## Where We Are

- The volume is nearly full.

## Where We Need to Be

- The volume has room.

Results:
- cause: text, with sources
- advice: one of trim, resize, with sources
- remedy: one of trim, resize

## How We Get There

1. Find out why the volume is filling, giving cause and advice.
2. Ask owners to choose, giving remedy.
3. If the remedy is trim, run [Trim](trim.spec).
4. Otherwise, run [Resize](resize.spec).

Permissions:
- May look at the volume.
