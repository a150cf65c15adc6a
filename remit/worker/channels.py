"""Sending one notification, by SMTP or to a webhook. Secrets come from the environment and appear in no error."""

import hmac
import html
import json
import os
import smtplib
import ssl
import time
from contextlib import closing, suppress
from datetime import UTC, datetime
from email.message import EmailMessage
from email.utils import formatdate
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.parse import quote
from urllib.request import HTTPRedirectHandler, ProxyHandler, Request, build_opener

from remit.errors import Refused
from remit.ledger.outbox import Notification
from remit.model.notifications import Email, NotificationBody, Notifications, Webhook
from remit.model.text import one_line
from remit.tools.clear_text import may_carry_secrets
from remit.tools.credentials import Use, oauth_uses
from remit.tools.secrets import hide_used
from remit.worker.mail_login import MailLogin

TIMEOUT = 10  # seconds, for each exchange with a server
PORTS = {"starttls": 587, "tls": 465, "none": 25}
WANTED = {
    "approval": "an approval",
    "judgement": "a judgement",
    "review": "a review",
    "question": "an answer",
    "task": "a task done",
    "unknown-outcome": "an unknown outcome settled",
    "escalation": "a decision on a failure",
    "publication": "a new version approved",
}


class Undelivered(Exception):
    """Its message is safe to log and to store."""


class Channels:
    def __init__(self, configured: Notifications, state_dir: Path) -> None:
        self._configured = configured
        self._login = MailLogin(configured.email, state_dir) if configured.email else None
        variables = [name for webhook in configured.webhooks.values() for name in (webhook.url_env, webhook.secret_env)]
        hide_used(Use("secret", f"${{{name}}}") for name in variables)
        hide_used(oauth_uses(configured.email.oauth if configured.email else None))

    def send(self, notification: Notification) -> None:
        configured = self._configured
        try:
            if notification.channel == "email" and configured.email and self._login:
                try:
                    _mail(configured.email, self._login, notification)
                except smtplib.SMTPAuthenticationError as error:
                    if not (configured.email.oauth and error.smtp_code == 535):
                        raise
                    _mail(configured.email, self._login, notification)  # with a new token
            elif notification.channel == "webhook" and notification.recipient in configured.webhooks:
                _post(configured.webhooks[notification.recipient], notification)
            else:
                raise Undelivered(f"this worker's remit.yaml has no such {notification.channel} under `notifications`")
        except Refused as error:
            raise Undelivered(str(error)) from None
        except (OSError, HTTPException, ValueError) as error:
            raise Undelivered(_cause(error)) from None


def _mail(server: Email, login: MailLogin, notification: Notification) -> None:
    user = login.user()
    port = server.port or PORTS[server.security]
    if server.security == "tls":
        smtp: smtplib.SMTP = smtplib.SMTP_SSL(server.host, port, timeout=TIMEOUT, context=ssl.create_default_context())
    else:
        smtp = smtplib.SMTP(server.host, port, timeout=TIMEOUT)
    with closing(smtp):
        if server.security == "starttls":
            smtp.starttls(context=ssl.create_default_context())
        if user:
            login.sign_in(smtp, user)
        smtp.send_message(_message(server, notification), server.sender, [notification.recipient])
        with suppress(OSError):  # the server has the message, and a retry would repeat it
            smtp.quit()


def _message(server: Email, notification: Notification) -> EmailMessage:
    message = EmailMessage()
    message["From"], message["To"] = server.sender, notification.recipient
    # The email package would decode `=?...?=` in a name, and so let a line break back in.
    message["Subject"] = f"[Remit] {_headline(notification.notice)}".replace("=?", "= ?")
    message["Date"] = formatdate(notification.at, usegmt=True)
    message["Message-ID"] = f"<{notification.id}@{server.sender.partition('@')[2]}>"
    message["Auto-Submitted"] = "auto-generated"
    message.set_content(_text(notification.notice), cte="quoted-printable")
    return message


class _NoRedirects(HTTPRedirectHandler):
    def redirect_request(self, *_: object, **__: object) -> None:
        return None


def _post(webhook: Webhook, notification: Notification) -> None:
    url, secret = _secret(webhook.url_env), _secret(webhook.secret_env)
    if not may_carry_secrets(url):
        raise Undelivered(f"{webhook.url_env} must hold an https address, or an http one on this machine")
    notice = notification.notice
    payload = {
        "text": html.escape(_text(notice), quote=False),  # the three characters that Slack reads as markup
        "mrkdwn": False,
        "unfurl_links": False,
        "remit": {"id": notification.id, **notice.model_dump(), "url": _link(notice)},
    }
    body, timestamp = json.dumps(payload).encode(), str(int(time.time()))
    signature = hmac.new(secret.encode(), f"{timestamp}.".encode() + body, "sha256").hexdigest()
    headers = {
        "Content-Type": "application/json",
        "User-Agent": "Remit",
        "Remit-Timestamp": timestamp,
        "Remit-Signature": f"v1={signature}",
    }
    # Not httpx, which logs each address that it calls.
    proxies = ProxyHandler(None if url.lower().startswith("https:") else {})  # a proxy would read plain http
    try:
        build_opener(_NoRedirects, proxies).open(Request(url, body, headers), timeout=TIMEOUT).close()
    except HTTPError as error:
        error.close()
        moved = ", and redirects are not followed" if error.code < 400 else ""
        raise Undelivered(f"it answered {error.code}{moved}") from None


def _secret(variable: str) -> str:
    if value := os.environ.get(variable, "").strip():
        return value
    raise Undelivered(f"{variable} is not set in the worker's environment")


def _cause(error: BaseException) -> str:
    """Not the error's own text, which can quote the address or whatever the server chose to say."""
    if isinstance(error, URLError) and isinstance(error.reason, BaseException):
        return _cause(error.reason)
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        return f"the mail server refused the address with {next(iter(error.recipients.values()))[0]}"
    if isinstance(error, smtplib.SMTPResponseException):
        return f"the mail server answered {error.smtp_code} ({type(error).__name__})"
    if isinstance(error, smtplib.SMTPNotSupportedError):
        return "the mail server does not offer STARTTLS, or signing in: check `security` and REMIT_SMTP_USER"
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    return type(error).__name__


def _headline(notice: NotificationBody) -> str:
    who = notice.role or "an operator"
    if notice.event == "incident":
        return one_line(f"Incident in {notice.spec}, for {who}: {notice.kind}")
    if notice.event == "handoff":
        return one_line(f"{notice.spec} ended ({notice.kind}) and is handed to {who}")
    if notice.event == "ended":
        how = {"complete": f"completed ({notice.verification or 'with no goal'})", "cancelled": "was cancelled"}
        run = f"{notice.person}'s {'observed ' * notice.observed}run of {notice.spec}"
        return one_line(f"{run} {how.get(notice.kind, f'failed ({notice.kind})')}")
    if notice.is_of_handoff:
        return one_line(f"A failed run of {notice.spec} still waits for {notice.overdue_role or 'an operator'}")
    asked = f"{notice.spec} needs {WANTED[notice.kind]} from {who}" + (f": {notice.tool}" if notice.tool else "")
    lead = (
        f"No answer from {notice.overdue_role}. "
        if notice.overdue_role
        else "Reminder: " * (notice.event == "reminder")
    )
    return one_line(lead + asked)


def _text(notice: NotificationBody) -> str:
    lines = [_headline(notice)]
    if notice.subject:
        lines.append(one_line(f"About: {notice.subject}" + f" (run {notice.top_run})" * (notice.top_run != notice.run)))
    if notice.risk:
        lines.append(f"Risk: {notice.risk}")
    if notice.run:
        lines.append(one_line(f"Run: {notice.run}"))
    if notice.about != notice.run:
        lines.append(f"{'Incident' if notice.event == 'incident' else 'Request'}: {notice.about}")
    if notice.deadline is not None:
        lines.append(f"Deadline: {datetime.fromtimestamp(notice.deadline, UTC):%Y-%m-%d %H:%M} UTC")
    others = {"incident": "remit incidents", "ended": f"remit show {notice.run}"}
    command = "remit handoffs" if notice.is_of_handoff else others.get(notice.event, "remit inbox")
    return "\n".join([*lines, _link(notice) or f"See it with: {command}"])


def _link(notice: NotificationBody) -> str | None:
    origin = os.environ.get("REMIT_WEB_URL", "").strip().rstrip("/")
    if not origin:
        return None
    if notice.event == "incident":
        return f"{origin}/incidents"
    return f"{origin}/{'runs' if notice.about == notice.run else 'requests'}/{quote(notice.about, safe='')}"
