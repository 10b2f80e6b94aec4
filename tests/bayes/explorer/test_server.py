"""The local server's guards, and the command that starts it."""

import json
import subprocess
import sys
import threading
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

import bayes
from bayes.cli import main
from bayes.explorer import page
from bayes.explorer.document import Document
from bayes.pages.server import MOST_REQUEST_BYTES, PageServer


@pytest.fixture
def host_file(tmp_path):
    bayes.examples.burglary().save(path := tmp_path / "mine.bif")
    return path


@pytest.fixture
def server(host_file):
    with PageServer(page.session_of(Document.of(bayes.load(host_file)), host_file)) as running:
        threading.Thread(target=running.serve_forever, args=[0.01], daemon=True).start()
        yield running
        running.shutdown()


def request(url, target=None, body=None, **headers):
    """The status and text of an answer. The connection is always to the server of `url`."""
    address = urlsplit(url)
    target = (target or ("/?{query}" if body is None else "/event?{query}")).format(
        query=address.query
    )
    connection = HTTPConnection(address.hostname, address.port, timeout=20)
    headers = {
        name.replace("_", "-"): item.format(port=address.port) for name, item in headers.items()
    }
    connection.request("GET" if body is None else "POST", target, body, headers)
    with connection.getresponse() as response:
        answer = response.status, response.read().decode()
    connection.close()
    return answer


def post(url, kind, target=None, headers=None, **arguments):
    return request(url, target, json.dumps({"event": {"type": kind, **arguments}}), **headers or {})


def test_it_listens_on_loopback_with_a_token_of_its_own(server):
    assert server.socket.getsockname()[0] == "127.0.0.1"
    with PageServer(page.session_of(Document.of(bayes.examples.asia()))) as other:
        assert len(server.token) >= 32 and other.token != server.token
    assert request(server.url)[0] == 200
    assert request(server.url, Host="localhost:{port}", Origin="http://localhost:{port}")[0] == 200


@pytest.mark.parametrize(
    ("query", "headers"),
    [
        ("", {}),
        ("?token=", {}),
        ("?token=wrong", {}),
        ("?{query}x", {}),
        ("?{query}", {"Host": "other.example:{port}"}),
        ("?{query}", {"Host": "127.0.0.1"}),
        ("?{query}", {"Origin": "http://other.example"}),
        ("?{query}", {"Origin": "http://127.0.0.1:1"}),
        ("?{query}", {"Origin": "null"}),
    ],
)
def test_strangers_are_refused(server, query, headers):
    assert request(server.url, f"/{query}", **headers)[0] == 403
    assert post(server.url, "observe", f"/event{query}", headers, name="Alarm", row=0)[0] == 403
    assert server.session.state.document.evidence == {}


@pytest.mark.parametrize("path", ["/mine.bif", "/../mine.bif", "/static/page.css", "/event"])
def test_no_path_leads_to_a_file(server, path):
    assert request(server.url, path + "?{query}")[0] == 404


def test_an_uploads_name_is_no_path(server, host_file):
    before = host_file.read_bytes()
    assert post(server.url, "open_file", name=str(host_file), content="AAAA")[0] == 200
    assert server.session.state.notice.is_refusal
    assert host_file.read_bytes() == before and list(host_file.parent.iterdir()) == [host_file]


@pytest.mark.parametrize(
    ("body", "length", "status"),
    [
        ("", str(MOST_REQUEST_BYTES + 1), 413),
        ("", "9" * 5000, 413),
        ("", "-1", 411),
        ("{", "1", 400),
        ("[]", "2", 400),
        ("[" * 9000, "9000", 400),
    ],
    ids=lambda value: str(value)[:12],
)
def test_bad_requests_are_refused_at_once(server, body, length, status):
    assert request(server.url, body=body, Content_Length=length)[0] == status
    assert post(server.url, "refresh")[0] == 200


def test_the_opened_file_is_replaced_only_after_the_question(server, host_file):
    post(server.url, "delete_node", name="MaryCalls")
    post(server.url, "overwrite_host_file")
    assert "MaryCalls" in bayes.load(host_file).variables
    post(server.url, "show_dialog", value="overwrite")
    post(server.url, "overwrite_host_file")
    assert "MaryCalls" not in bayes.load(host_file).variables and not server.session.state.unsaved
    post(server.url, "open_example", name="asia")
    assert post(server.url, "show_dialog", value="overwrite")[0] == 400


def test_a_file_that_another_program_has_changed_is_not_replaced(server, host_file):
    def replace_without(name):
        post(server.url, "delete_node", name=name)
        post(server.url, "show_dialog", value="overwrite")
        return post(server.url, "overwrite_host_file")[1]

    replace_without("MaryCalls")
    replace_without("JohnCalls")  # the explorer's own save is no such change
    assert len(bayes.load(host_file).variables) == 3
    bayes.examples.asia().save(host_file)
    assert "another program has changed" in replace_without("Earthquake")
    assert "xray" in bayes.load(host_file).variables and server.session.state.unsaved
    assert list(host_file.parent.iterdir()) == [host_file]


def test_a_save_that_fails_leaves_the_work_unsaved(server, host_file):
    post(server.url, "delete_node", name="MaryCalls")
    post(server.url, "show_dialog", value="overwrite")
    host_file.unlink()
    host_file.mkdir()
    assert "Nothing was saved" in post(server.url, "overwrite_host_file")[1]
    assert server.session.state.unsaved


def test_a_slow_request_gives_way_to_a_later_one(server, monkeypatch):
    started, released, real = threading.Event(), threading.Event(), page.step

    def slowly(state, sent):
        if sent["type"] == "observe":
            started.set()
            released.wait(20)
        return real(state, sent)

    monkeypatch.setattr(page, "step", slowly)
    slow = threading.Thread(target=lambda: post(server.url, "observe", name="Alarm", row=0))
    slow.start()
    assert started.wait(20) and post(server.url, "pause")[0] == 200
    released.set()
    slow.join()
    assert server.session.state.document.evidence == {}


# Each line of input is a Ctrl+C, since Windows cannot send one to a single process.
INTERRUPTIBLE = """
import signal, sys, threading
import bayes.cli, numpy  # first, since on Windows a DLL cannot load while a thread reads the input
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits it ignored
press = lambda: [signal.raise_signal(signal.SIGINT) for _ in open(0, "rb", buffering=0)]
threading.Thread(target=press, daemon=True).start()
sys.exit(bayes.cli.main())
"""


def test_the_command_prints_its_address_and_guards_unsaved_edits():
    command = [sys.executable, "-c", INTERRUPTIBLE, "explore", "--no-browser", "-g", "Alarm=true"]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, **pipes, text=True) as process:
        try:
            url = process.stdout.readline().strip()
            assert "Alarm=True" in post(url, "delete_node", name="MaryCalls")[1]
            print(file=process.stdin, flush=True)
            assert "unsaved edits" in process.stderr.readline() + process.stderr.readline()
            assert request(url)[0] == 200
            print(file=process.stdin, flush=True)
            assert process.wait(20) == 0
        finally:
            process.kill()


def test_the_command_refuses_with_a_cause(server, tmp_path, capsys):
    page = tmp_path / "page.html"
    page.write_text("mine")
    for arguments, cause in [
        (["--port", str(server.server_port)], "is in use"),
        (["--export", str(page)], "already exists"),
        (["--export", str(tmp_path / "page.bif")], "must end in .html"),
        (["--runtime", "pyodide/"], "--export"),
        (["nowhere.bif"], "no such file"),
    ]:
        assert main(["explore", *arguments]) == 1
        assert cause in capsys.readouterr().err
    assert page.read_text() == "mine"
