"""Outgoing mail, delivered to the Maildir data/mail. A message can be looked up, but not recalled."""

import threading
from dataclasses import dataclass
from email.message import EmailMessage
from email.policy import default
from email.utils import formatdate
from mailbox import Maildir
from typing import Literal

from kickoffs import event_of
from office import DATA, known_client

from remit import Refused, effect, read

SUBJECTS = {"agreement": "Our agreement, for your signature", "report": "Your final report"}
UNFOLDED = default.clone(max_line_length=998)
delivering = threading.Lock()  # Maildir's file names are unique between processes, but not between threads


@dataclass
class Mail:
    to: str
    topic: str


def maildir() -> Maildir:
    for part in ("tmp", "new", "cur"):
        (DATA / "mail" / part).mkdir(parents=True, exist_ok=True)
    return Maildir(DATA / "mail")


def sent_with(header: str, value: str) -> list[Mail]:
    return [Mail(message["To"], message["X-Topic"]) for message in maildir() if message[header] == value]


def send(about: str, mail: Mail, subject: str, body: str, operation_id: str, event: str | None = None) -> Mail:
    if not mail.to.isprintable() or mail.to.count("@") != 1:
        raise Refused("`to` must be one email address")
    message = EmailMessage(UNFOLDED)
    message["From"] = "office@consultancy.example"
    message["To"] = mail.to
    message["Subject"] = subject
    message["Date"] = formatdate()
    message["X-About"] = about
    message["X-Topic"] = mail.topic
    message["X-Operation"] = operation_id
    message.set_content(body)
    if event:
        message.add_attachment(event, subtype="calendar", filename="kickoff.ics")
    with delivering:
        maildir().add(message.as_bytes())
    return mail


def find_mail(operation_id: str) -> Mail | None:
    return next(iter(sent_with("X-Operation", operation_id)), None)


@read
def sent_mail(about: str) -> list[Mail]:
    """The mail that has been sent about a client (by its id) or a month's invoices (as YYYY-MM)."""
    return sent_with("X-About", about)


@effect(lookup=find_mail, settle=1, changes=["mail"])
def send_invitation(client_id: str, to: str, *, operation_id: str) -> Mail:
    """Email the kickoff invitation, with the calendar entry attached."""
    if not event_of(client_id).exists():
        raise Refused("no kickoff is booked")
    body = f"Dear {known_client(client_id)['contact']},\n\nPlease join us for the kickoff. The details are attached.\n"
    event = event_of(client_id).read_text(encoding="utf-8")
    return send(client_id, Mail(to, "invitation"), "Invitation: our kickoff", body, operation_id, event)


@effect(lookup=find_mail, settle=1, changes=["mail"])
def email_client(client_id: str, to: str, topic: Literal["agreement", "report"], *, operation_id: str) -> Mail:
    """Send the standard message that the agreement, or the final report, is ready."""
    body = f"Dear {known_client(client_id)['contact']},\n\nThe {topic} is ready for you.\n"
    return send(client_id, Mail(to, topic), SUBJECTS[topic], body, operation_id)


@effect(lookup=find_mail, settle=1, changes=["summaries"])
def send_summary(month: str, total: float, held_back: list[str], *, operation_id: str) -> Mail:
    """Tell finance what has been invoiced for the month, and which timesheets were held back."""
    body = f"Invoiced: ${total:,.2f}\nHeld back as disputed: {', '.join(held_back) or 'none'}\n"
    return send(month, Mail("finance@consultancy.example", "summary"), f"Invoices for {month}", body, operation_id)
