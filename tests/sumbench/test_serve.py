"""`sumbench serve`, as a real process."""

import http.client
import re
import signal
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import psutil
import pytest
import requests

from perf.client import Client
from perf.site import SUMBENCH, environment, running_site
from tests.waiting import eventually, has_ended


def query(site, sql):
    with closing(sqlite3.connect(site.data / "sumbench.sqlite3", timeout=60)) as database:
        return database.execute(sql).fetchall()


def workers(site):
    """Wait until both queues have a live worker, and return their process ids."""

    def live():
        names = [name for [name] in query(site, "SELECT name FROM jobs_worker")]
        pids = [int(re.match(r"\w+-(\d+)@", name)[1]) for name in names]
        pids = [pid for pid in pids if not has_ended(pid)]
        return pids if len(pids) == 2 else None

    return eventually(live)


def listener(site):
    sockets = psutil.Process(site.server.process.pid).net_connections()
    [address] = [each.laddr for each in sockets if each.status == "LISTEN"]
    return address


@pytest.fixture(scope="module")
def idle_site():
    with running_site("--no-workers") as site:
        yield site


def test_the_printed_link_signs_in_once(site, new_page, console_errors):
    first, second = new_page(), new_page()
    first.goto(site.link)
    first.get_by_role("button", name="Sign out").wait_for()
    assert console_errors == []

    assert not second.goto(site.link).ok
    console_errors.clear()


def test_it_listens_on_loopback_alone(idle_site):
    assert listener(idle_site).ip == "127.0.0.1"


def test_a_busy_port_gets_one_message(idle_site, tmp_path):
    port = idle_site.url.rpartition(":")[2]
    command = [*SUMBENCH, "serve", "--port", port]
    result = subprocess.run(command, env=environment(tmp_path), capture_output=True, text=True)
    assert result.returncode == 1
    [line] = result.stderr.splitlines()
    assert f"Port {port} is in use" in line


def test_static_files_are_kept_for_a_year(idle_site):
    client = Client(idle_site.url)
    [path] = re.findall(r"/static/\w+/sumbench.css", client.call("GET", "/").text)
    assert "max-age=31536000" in client.call("GET", path).headers["Cache-Control"]


def test_an_oversized_upload_is_refused_before_it_is_sent(idle_site):
    with closing(http.client.HTTPConnection(idle_site.url.removeprefix("http://"))) as client:
        client.request("POST", "/", headers={"Content-Length": str(5 * 2**30)})
        response = client.getresponse()
        assert response.status == 413
        assert b"at most 4 GiB" in response.read()


def test_an_upload_may_hold_thousands_of_files(idle_site):
    files = [("files", (f"{number}.json", b"{}" * 500)) for number in range(3000)]
    response = idle_site.sign_in().call("POST", "/healthz", files=files)
    assert response.text == "ok\n"


def test_two_sites_on_one_host_keep_their_own_sessions(idle_site):
    with running_site("--no-workers") as other:
        ours, theirs = (set(each.sign_in().session.cookies.keys()) for each in (idle_site, other))
    assert len(ours) == len(theirs) == 2
    assert ours.isdisjoint(theirs)


def test_a_public_https_address_sets_links_hosts_and_cookies():
    public = "https://sumbench.test"
    with running_site("--no-workers", SUMBENCH_URL=public) as site:
        assert site.link.startswith(f"{public}/")
        proxy = Client(f"http://127.0.0.1:{listener(site).port}")
        page = proxy.call("GET", "/", headers={"Host": "sumbench.test"})
    assert "Secure" in page.headers["Set-Cookie"]


def test_errors_reach_the_console_and_not_the_page():
    with running_site("--no-workers") as site:
        query(site, "DROP TABLE annotation_signinlink")
        with pytest.raises(requests.HTTPError) as failure:
            Client(site.url).call("GET", site.link)
        assert "no such table" in site.server.log.read_text()
    assert "no such table" not in failure.value.response.text


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_however_it_ends_its_workers_end_too(site, ending):
    pids = workers(site)
    site.server.process.send_signal(ending)
    assert site.server.process.wait(60) == (-ending if ending == signal.SIGKILL else 0)
    eventually(lambda: all(map(has_ended, pids)))
    assert site.server.log.read_text() == ""
    assert query(site, "SELECT * FROM jobs_worker") == []


def test_a_dead_worker_is_replaced(site):
    victim, survivor = workers(site)
    (site.data / "benchmark.py").write_text("raise SystemExit('shadowed')")
    psutil.Process(victim).kill()
    eventually(lambda: has_ended(victim))
    pids = workers(site)
    assert survivor in pids
    assert {Path(psutil.Process(pid).cwd()) for pid in pids} == {site.data.resolve()}


def visit_every_kind_of_page(client):
    """Follow links from the front page, taking one of the addresses that differ only by numbers."""
    waiting, seen = ["/"], set()
    while waiting:
        path = waiting.pop()
        if (kind := re.sub(r"\d+", "N", path)) not in seen:
            seen.add(kind)
            waiting += re.findall(r'<a [^>]*href="(/[^"?#]*)', client.call("GET", path).text)
    return seen


def test_the_web_process_stays_small_and_never_loads_torch():
    with running_site("--demo", HF_HUB_OFFLINE="1") as site:
        client = site.sign_in()
        assert site.server.memory_mib(with_children=False) < 110
        assert len(visit_every_kind_of_page(client)) > 100
        splits = {"train": 1, "dev": 1, "test": 1, "seed": 0}
        client.call("POST", "/projects/demo/datasets/freeze/", data=splits)
        ended = "SELECT * FROM jobs_job WHERE kind = 'benchmark.freeze' AND finished_at NOTNULL"
        eventually(lambda: query(site, ended))
        # A worker that had to send the message itself would have moved sent_at on.
        assert query(site, f"{ended} AND sent_at <= created_at")

        libraries = psutil.Process(site.server.process.pid).memory_maps()
        assert [each.path for each in libraries if "/torch/" in each.path] == []
        # It now holds every template, and the API's reference with the library that made it.
        assert site.server.memory_mib(with_children=False) < 145
