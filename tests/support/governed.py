"""The shop project with publishing on: sam writes its specs, and risk approves them."""

from tests.support import command_line

SPEC = "specs/refund.spec"
PUBLISHING = "publishing: {approver: risk}\n"


def switch_on(shop):
    shop.change("remit.yaml", "roles:\n", f"{PUBLISHING}roles:\n  risk: [rita, rob]\n")


def remit(shop, *arguments):
    return command_line.call(shop.root, *arguments)


def publish(shop, spec="refund", by="sam"):
    return remit(shop, "publish", spec, "--as", by, "--json")


def approve(shop, asked, by="rita"):
    return remit(shop, "approve", asked.request, "--as", by, "--json")


def govern(shop, spec="refund"):
    """Returns the first version, published and approved."""
    switch_on(shop)
    return approve(shop, publish(shop, spec)).json["version"]


def cap(shop, old, new):
    """Changes what may be refunded without approval."""
    shop.change(SPEC, f"up to ${old}.", f"up to ${new}.")


def active(shop, spec="refund"):
    listed = remit(shop, "versions", spec, "--json").json
    return next((found["version"] for found in listed if found["state"] == "active"), None)
