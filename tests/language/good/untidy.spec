1\. Where we are
===

* [x] the member **exists**
  + The member is
active
<!-- - May bar the member.
-->
> - The member’s branch is open

## 2) WHERE WE NEED TO BE:

• The member belongs to “Old Town”.
• `member.email != “”`

### How we get there
1) Tell the member
**Permissions**
        - may tell the member , without approval;
### Limits
1. at most 2 CALLS OF SEND_NOTICE

## Background

May is our busiest month. See: `notes.txt`. It matters that
the member exists.

```yaml
- amount: number
```
