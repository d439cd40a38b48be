import os
import signal
import time
from pathlib import Path

from jobs.registry import job
from modeling.errors import InputError


@job("sample.add")
def add(context, *, a=1, b=2):
    context.log("Adding.")
    return {"sum": a + b}


@job("sample.refuse")
def refuse(context, *, message):
    raise InputError(message)


@job("sample.divide")
def divide(context):
    return {"quotient": 1 / 0}


@job("sample.unstorable")
def unstorable(context):
    return {"set": {1, 2}}


@job("sample.crash")
def crash(context):
    os.kill(os.getpid(), signal.SIGKILL)


@job("sample.wait")
@job("sample.wait_on_gpu", queue="gpu")
def wait(context, *, gate, reports=True):
    """Run until the file `gate` exists, with the process id as the note."""
    context.progress(0, None, str(os.getpid()))
    while not Path(gate).exists():
        if reports:
            context.progress(0, None, str(os.getpid()))
        time.sleep(0.02)


@job("sample.warm", queue="gpu", stays_warm=True)
def warm(context, *, fails=False):
    if fails:
        raise RuntimeError("device-side assert triggered")
    return {"pid": os.getpid()}
