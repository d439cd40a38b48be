import subprocess
import sys
from pathlib import Path

from benchmark.checkpoints import scratch

HOLD = """
import runpy, sys
from django.conf import settings
settings.configure(DATA_DIR=sys.argv[1])
with runpy.run_path(sys.argv[2])["folder"]() as folder:
    print(folder, flush=True)
    input()
"""


def test_a_folder_is_cleared_once_its_process_is_killed(tmp_path):
    command = [sys.executable, "-c", HOLD, tmp_path, scratch.__file__]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        held = Path(holder.stdout.readline().decode().strip())
        with scratch.folder():
            assert held.parent == tmp_path / "scratch" and held.exists()
        holder.kill()
    with scratch.folder() as own:
        assert [*held.parent.iterdir()] == [own]
    assert not own.exists()
