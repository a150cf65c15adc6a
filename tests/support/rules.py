"""The shop project under the organisation's rules."""

FILE = "company.spec"
NAMED = f"rules: {FILE}\n"
BAN = "May not call issue_refund when `args.amount > 20`."
ASK = "Must ask finance before they call issue_refund."


def write_rules(shop, *permissions, limits=(), file=FILE):
    lists = {"Permissions": permissions, "Limits": limits}
    text = "".join(f"\n{label}:\n" + "".join(f"- {one}\n" for one in some) for label, some in lists.items() if some)
    (shop.root / file).write_text(f"# Company rules\n{text}")


def rule(shop, *permissions, limits=()):
    shop.add("remit.yaml", NAMED)
    write_rules(shop, *permissions, limits=limits)
