import logging
import ssl
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from aiosmtpd.smtp import AuthResult
from sqlalchemy import text

from remit.ledger import outbox
from remit.model.notifications import NotificationBody
from remit.runtime.core.transaction import transaction
from remit.runtime.lifecycle import asking
from remit.worker import channels, delivering
from tests.support.driver import Driver
from tests.support.service import Service


def rows(driver):
    return driver.read(lambda db: db.execute(text("select * from remit_outbox")).all())


def errors(driver):
    return [row.error for row in rows(driver) if row.error]


@pytest.fixture
def certificate(tmp_path):
    key, path = tmp_path / "key.pem", tmp_path / "certificate.pem"
    command = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=mail -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*command.split(), "-keyout", key, "-out", path], check=True, capture_output=True)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(path, key)
    return path, context


def test_nothing_is_written_unless_notifications_are_configured(shop_files, monkeypatch):
    driver = Driver(shop_files, monkeypatch)
    waiting, written = driver.run("A2", 101).waiting, rows(driver)
    driver.close()
    assert (len(waiting), written) == (1, [])


def test_a_request_that_is_rolled_back_leaves_no_notification(driver):
    run = driver.start()
    with pytest.raises(ZeroDivisionError), transaction(driver.deps, run) as tx:
        asking.ask(tx, "question", "Which?", role="finance", within=60)
        assert outbox.any_due(tx.db, time.time(), ())
        raise ZeroDivisionError
    assert rows(driver) == []


def test_the_documented_check_accepts_only_a_fresh_unchanged_body(driver, deliver, hook, documented):
    exec(documented["python"], receiver := {})
    is_from_remit = receiver["is_from_remit"]
    driver.run("A2", 101)
    deliver()
    (posted,) = hook.calls
    assert is_from_remit("hidden-key", posted.headers, posted.body)
    assert not is_from_remit("another-key", posted.headers, posted.body)
    assert not is_from_remit("hidden-key", posted.headers, posted.body.replace(b"finance", b"support"))
    assert not is_from_remit("hidden-key", {}, posted.body)
    driver.skip(301)
    assert not is_from_remit("hidden-key", posted.headers, posted.body)


def test_failed_deliveries_are_retried_with_backoff_across_a_restart(driver, deliver, mailbox, hook, caplog):
    caplog.set_level(logging.DEBUG)
    hook.statuses, mailbox.refusals = [503, 500], ["451 Later"]
    driver.run("A2", 101)
    deliver()
    assert sorted(errors(driver)) == ["it answered 500", "the mail server answered 451 (SMTPDataError)"]
    assert "it answered 500" in caplog.text
    assert "hidden" not in caplog.text + str(rows(driver))

    driver.reopen()
    for seconds, seen in [(0, (1, 0)), (5, (2, 1)), (5, (2, 1)), (5, (3, 1)), (1000, (3, 1))]:
        driver.skip(seconds)
        deliver()
        assert (len(hook.calls), len(mailbox.messages)) == seen
    assert len({each.remit["id"] for each in hook.calls}) == 1


def test_a_delivery_is_given_up_after_three_days(driver, deliver, hook, caplog):
    hook.statuses = [500]
    driver.run()
    driver.skip(delivering.GIVE_UP)
    deliver()
    driver.skip(delivering.GIVE_UP)
    deliver()
    assert (len(hook.calls), errors(driver)) == (1, ["it answered 500"])
    assert "is given up" in caplog.text


def test_what_a_dead_worker_claimed_is_sent_when_its_claim_runs_out(driver, deliver, mailbox, hook):
    driver.run("A2", 101)
    with driver.deps.ledger.writing() as db:
        outbox.claim(db, time.time(), time.time() + delivering.CLAIM, ["chat"])
    driver.reopen()
    deliver()
    assert (len(hook.calls), len(mailbox.messages)) == (1, 0)
    driver.skip(delivering.CLAIM)
    deliver()
    assert (len(hook.calls), len(mailbox.messages)) == (1, 1)


@pytest.mark.postgres
def test_several_workers_send_each_notification_once(driver, mailbox, hook):
    runs = [driver.run(order=f"missing-{number}").id for number in range(8)]
    workers = [driver.reopen() for _ in range(4)]
    senders = [delivering.OutboxSender(each, each.settings.notifications) for each in workers]
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(delivering.OutboxSender.deliver_due, senders))
    assert sorted(each.remit["run"] for each in hook.calls) == sorted(runs * 2)  # the handoff, and the end
    assert (len(mailbox.messages), len(rows(driver))) == (16, 16)  # only the reminders are left


@pytest.mark.parametrize("status", [302, 307])
def test_a_redirect_is_not_followed(driver, deliver, hook, status):
    hook.statuses = [status]
    driver.run("A2", 101)
    deliver()
    assert [each.path for each in hook.calls] == ["/hidden-path"]
    assert errors(driver) == [f"it answered {status}, and redirects are not followed"]


@pytest.mark.parametrize(
    ("variable", "value", "said"),
    [
        ("CHAT_WEBHOOK_SECRET", "", "CHAT_WEBHOOK_SECRET is not set"),
        ("CHAT_WEBHOOK_URL", "hidden-path", "must hold an https address"),
        ("CHAT_WEBHOOK_URL", "http://127.0.0.1:hidden/", "InvalidURL"),
    ],
)
def test_a_bad_variable_is_reported_without_its_value(driver, deliver, hook, monkeypatch, variable, value, said):
    monkeypatch.setenv(variable, value)
    driver.run("A2", 101)
    deliver()
    (error,) = errors(driver)
    assert said in error
    assert ("hidden" in error, hook.calls) == (False, [])


def test_mail_is_not_sent_in_the_clear_when_the_server_offers_no_starttls(driver, deliver, mailbox):
    driver.shop.change("remit.yaml", "    security: none\n", "")
    driver.run("A2", 101)
    deliver()
    assert mailbox.messages == []
    assert "does not offer STARTTLS" in errors(driver)[0]


@pytest.mark.filterwarnings("ignore:Session.login_data")
@pytest.mark.parametrize("security", ["starttls", "tls"])
def test_the_password_goes_only_to_a_trusted_server(driver, deliver, mailbox, certificate, monkeypatch, security):
    logins, (path, context) = [], certificate

    def sign_in(server, session, envelope, mechanism, login):
        logins.append(tuple(login))
        return AuthResult(success=True)

    options = {"tls_context": context} if security == "starttls" else {"ssl_context": context}
    mailbox.serve(authenticator=sign_in, auth_require_tls=False, **options)
    driver.shop.change("remit.yaml", "security: none", f"security: {security}")
    monkeypatch.setenv("REMIT_SMTP_USER", "remit")
    monkeypatch.setenv("REMIT_SMTP_PASSWORD", "hidden-password")
    driver.run("A2", 101)
    deliver()
    assert logins == []
    assert "certificate verify failed" in errors(driver)[0]

    monkeypatch.setenv("SSL_CERT_FILE", str(path))
    driver.skip(5)
    deliver()
    assert (logins, mailbox.recipients) == ([(b"remit", b"hidden-password")], ["finance@example.com"])


@pytest.mark.parametrize("breaking", ["\r\nBcc: x@example.com", " =?utf-8?q?=0D=0ABcc:_x@example.com?="])
def test_a_name_stays_text_in_slack_and_in_mail_headers(driver, mailbox, hook, breaking):
    notice = NotificationBody(event="request", about="req-1", kind="approval", spec=f"<!channel> & é{breaking}")
    for channel, recipient in [("email", "ops@example.com"), ("webhook", "chat")]:
        notification = outbox.Notification(id="n", channel=channel, recipient=recipient, notice=notice, at=0, due_at=0)
        channels.Channels(driver.deps.settings.notifications, driver.shop.root).send(notification)
    assert hook.calls[0].text.startswith("&lt;!channel&gt; &amp; é")
    (message,) = mailbox.messages
    assert (message["Bcc"], mailbox.recipients) == (None, ["ops@example.com"])
    assert message["Subject"].startswith("[Remit] <!channel> & é")
    assert message["Subject"].endswith("from an operator")


def test_a_webhook_on_this_machine_is_not_sent_through_a_proxy(driver, deliver, hook, monkeypatch):
    with Service() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "")
        driver.run("A2", 101)
        deliver()
    assert (len(hook.calls), proxy.seen) == (1, [])
