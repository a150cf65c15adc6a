import base64
import logging

import pytest
from aiosmtpd.smtp import AuthResult
from sqlalchemy import text

from remit.worker.delivering import OutboxSender
from tests.support.command_line import call
from tests.support.token_server import CLIENT, SECRET, TokenServer

pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data")
MICROSOFT = "https://login.microsoftonline.com/${TENANT_ID}/oauth2/v2.0/token"


@pytest.fixture
def tokens(mailbox, monkeypatch):
    """The mailbox takes this server's tokens, and explains a refusal in a challenge, as Gmail does."""

    async def xoauth2(smtp, arguments):
        response = base64.b64decode(arguments[1]) if arguments[1:] else await smtp.challenge_auth("")
        user, bearer, *_ = response.decode().split("\1")
        mailbox.logins.append(user)
        if server.accepts(bearer.removeprefix("auth=")):
            return AuthResult(success=True)
        await smtp.challenge_auth('{"status": "401"}')
        return AuthResult(success=False, handled=False)

    mailbox.auth_XOAUTH2, mailbox.logins = xoauth2, []
    mailbox.serve(auth_require_tls=False)
    monkeypatch.setenv("REMIT_SMTP_USER", "remit@example.com")
    monkeypatch.setenv("MAIL_CLIENT_ID", CLIENT)
    monkeypatch.setenv("MAIL_CLIENT_SECRET", SECRET)
    with TokenServer() as server:
        yield server


@pytest.fixture
def notifying(shop_files, documented, mailbox, tokens):
    local = f"127.0.0.1\n    port: {mailbox.port}\n    security: none\n    operators: [ops@example.com]"
    example = documented["oauth"].replace("smtp.office365.com", local).replace(MICROSOFT, tokens.url)
    shop_files.change("remit.yaml", "roles:\n", example + "roles:\n")
    return shop_files


def errors(driver):
    return driver.read(lambda db: db.execute(text("select error from remit_outbox")).scalars().all())


def test_one_token_serves_until_the_server_rejects_it(driver, mailbox, tokens):
    driver.run("A2", 101)
    sender = OutboxSender(driver.deps, driver.deps.settings.notifications)
    for revoked, sent, fetched in [(False, 1, 1), (False, 2, 1), (True, 3, 2)]:
        if revoked:
            tokens.revoke()
        sender.deliver_due()
        assert (len(mailbox.messages), len(tokens.issued)) == (sent, fetched)
        driver.run(order=f"missing-{sent}", by="zed")
    assert set(mailbox.logins) == {"user=remit@example.com"}
    assert tokens.requests[0]["scope"] == "https://outlook.office365.com/.default"


def test_a_token_too_long_for_the_command_follows_it(driver, deliver, mailbox, tokens):
    tokens.answers, tokens.valid = [(200, {"access_token": "t" * 600})], {"t" * 600}
    driver.run("A2", 101)
    deliver()
    assert (len(mailbox.messages), len(tokens.requests)) == (1, 1)


def test_a_second_rejection_waits_for_the_next_attempt(driver, deliver, mailbox, tokens):
    tokens.answers = [(200, {"access_token": f"unwelcome-{number}"}) for number in range(3)]
    driver.run("A2", 101)
    deliver()
    assert (len(mailbox.logins), errors(driver)) == (2, ["the mail server answered 535 (SMTPAuthenticationError)"])


def test_no_token_is_fetched_for_a_server_without_xoauth2(driver, deliver, mailbox, tokens):
    del mailbox.auth_XOAUTH2
    mailbox.serve(auth_require_tls=False)
    driver.run("A2", 101)
    deliver()
    assert "does not offer XOAUTH2" in errors(driver)[0]
    assert (tokens.requests, mailbox.messages) == ([], [])


def test_a_secret_written_in_the_file_reaches_neither_ledger_nor_log(driver, deliver, tokens, caplog):
    caplog.set_level(logging.INFO)
    driver.shop.change("remit.yaml", "${MAIL_CLIENT_SECRET}", "written-in-the-file")
    driver.run("A2", 101)
    deliver()
    assert "invalid_client" in errors(driver)[0]
    driver.shop.change("remit.yaml", "roles:\n", "publishing: {approver: finance}\nroles:\n")
    assert driver.reopen().settings.publishing
    stored = b"".join(path.read_bytes() for path in (driver.shop.root / ".remit").rglob("*") if path.is_file())
    assert b"written-in-the-file" not in stored + caplog.text.encode()


@pytest.mark.parametrize("variable", ["REMIT_SMTP_USER", "MAIL_CLIENT_SECRET"])
def test_doctor_names_a_missing_variable_and_fetches_nothing(notifying, tokens, monkeypatch, variable):
    def mail():
        return next(each for each in call(notifying.root, "doctor", "--json").json["checks"] if each["check"] == "mail")

    assert (mail()["status"], tokens.requests) == ("ok", [])
    monkeypatch.delenv(variable)
    assert (mail()["status"], f"{variable} is not set" in mail()["detail"]) == ("warning", True)
