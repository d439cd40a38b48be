import json
import re
import site
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

from perf.client import Client
from perf.servers import started
from perf.site import ROOT, environment, follow_link


def test_the_wheel_serves_the_demo_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True)
    [wheel] = tmp_path.glob("*.whl")
    home = tmp_path / "venv"
    venv.create(home, symlinks=True)
    install = ["--python", home / "bin/python", "install", "--no-deps", "--no-index", wheel]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    # Lends our dependencies. Their own .pth files are not read, so the checkout stays out of reach.
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": home}))
    (packages / "dependencies.pth").write_text("\n".join(site.getsitepackages()))
    (tmp_path / "benchmark.py").write_text("raise SystemExit('shadowed')")

    log, variables = tmp_path / "log", environment(tmp_path / "data") | {"HF_HUB_OFFLINE": "1"}
    variables.pop("PYTHONPATH", None)
    serve = [home / "bin/sumbench", "serve", "--demo", "--port", "0", "--json"]
    with started(serve, log=log, env=variables, cwd=tmp_path) as server:
        server.wait_until(lambda: log.read_text().endswith("}\n"))
        welcome = json.loads(log.read_text())
        client = Client(welcome["url"])
        page = follow_link(client, welcome["link"])
        assert "Model-written sample" in page
        [stylesheet] = re.findall(r"/static/\w+/sumbench.css", page)
        assert ":root" in client.call("GET", stylesheet).text
