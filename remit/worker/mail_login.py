"""Signing in to the mail server as REMIT_SMTP_USER, with a password or an OAuth token."""

import base64
import os
import smtplib
from pathlib import Path

from remit.errors import Refused
from remit.model.notifications import Email
from remit.tools.clear_text import is_loopback
from remit.tools.oauth import Tokens, resolved

LONGEST_COMMAND = 512  # bytes, by RFC 5321


class MailLogin:
    def __init__(self, server: Email, state_dir: Path) -> None:
        self._server = server
        self._tokens = Tokens(server.oauth, state_dir) if server.oauth else None

    def user(self) -> str:
        """Empty where there is no signing in. Raises `Refused` where a setting stands in the way. Sends nothing."""
        server, user = self._server, os.environ.get("REMIT_SMTP_USER", "").strip()
        if user and server.security == "none" and not is_loopback(server.host):
            raise Refused("a password or token is not sent in the clear: set `security` to `starttls` or `tls`")
        if server.oauth:
            if not user:
                raise Refused("REMIT_SMTP_USER is not set in the worker's environment, and `oauth` needs the mailbox")
            resolved(server.oauth)
        elif user and not _password():
            raise Refused("REMIT_SMTP_PASSWORD is not set in the worker's environment")
        return user

    def sign_in(self, smtp: smtplib.SMTP, user: str) -> None:
        if self._tokens is None:
            smtp.login(user, _password())
            return
        smtp.ehlo_or_helo_if_needed()
        if "XOAUTH2" not in smtp.esmtp_features.get("auth", "").upper().split():
            raise Refused("the mail server does not offer XOAUTH2: check `host` and `security`, or remove `oauth`")
        token = self._tokens.current()
        try:
            _xoauth2(smtp, user, token)
        except smtplib.SMTPAuthenticationError as error:
            if error.smtp_code == 535:
                self._tokens.discard(token)
            raise


def _password() -> str:
    return os.environ.get("REMIT_SMTP_PASSWORD", "").strip()


def _xoauth2(smtp: smtplib.SMTP, user: str, token: str) -> None:
    response = f"user={user}\1auth=Bearer {token}\1\1"
    # Microsoft's tokens are too long to go with the command. A later challenge is Gmail's error, and wants no answer.
    fits = len(b"AUTH XOAUTH2 \r\n" + base64.b64encode(response.encode())) <= LONGEST_COMMAND
    responses = iter([response])
    smtp.auth("XOAUTH2", lambda challenge=None: next(responses, ""), initial_response_ok=fits)
