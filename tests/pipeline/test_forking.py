import os
import subprocess
import sys

import psutil
import pytest

PROGRAM = """
import os, signal, sys, time
from pellucid.pipeline import forking

loaded = []

def run(arguments):
    print(os.getpid(), loaded, os.environ.get("GREETING"), os.getcwd(), sep="|", flush=True)
    if arguments == ["raise"]:
        raise ValueError("on purpose")
    if arguments == ["die"]:
        os.kill(os.getpid(), signal.SIGKILL)
    time.sleep(600 * (arguments == ["wait"]))
    return 3

match sys.argv[1:]:
    case ["start"]:
        forking.start_servers([sys.executable, __file__, "serve"], [1])
        print(os.environ[forking.SERVERS], flush=True)
        sys.stdin.read()
    case ["serve", descriptor]:
        forking.serve(int(descriptor), loaded.extend, run)
    case arguments:
        status = forking.delegate(arguments)
        sys.exit(run(arguments) if status is None else status)
"""
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}


@pytest.fixture
def owner(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    with psutil.Popen([sys.executable, tmp_path / "program.py", "start"], **PIPES) as process:
        yield process


@pytest.fixture
def job(owner, tmp_path):
    environment = os.environ | {"PELLUCID_FORK_SERVERS": owner.stdout.readline().strip(), "GREETING": "hello"}

    def start(argument, threads="1"):
        command = [sys.executable, "program.py", argument]
        return psutil.Popen(command, cwd=tmp_path, env=environment | {"OMP_NUM_THREADS": threads}, **PIPES)

    return start


def has_ended(process):
    try:
        process.wait(5)
    except psutil.TimeoutExpired:
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def test_a_job_has_what_earlier_ones_loaded_and_its_own_surroundings(job, tmp_path):
    job("first").communicate()
    second = job("second")
    assert second.communicate()[0].strip().split("|")[1:] == ["['first', 'second']", "hello", str(tmp_path)]
    assert second.returncode == 3


@pytest.mark.parametrize(("argument", "status", "message"), [("raise", 1, "on purpose"), ("die", 137, "was killed")])
def test_a_failure_reaches_snakemake(job, argument, status, message):
    failing = job(argument)
    assert message in failing.communicate()[1]
    assert failing.returncode == status


def test_a_job_with_no_server_for_its_threads_runs_by_itself(job):
    alone = job("alone", threads="2")
    assert alone.communicate()[0].split("|")[:2] == [str(alone.pid), "[]"]


def test_nothing_outlives_the_process_that_asked_for_it(job, owner):
    waiting = job("wait")
    child = psutil.Process(int(waiting.stdout.readline().split("|")[0]))
    server = child.parent()
    waiting.kill()
    assert waiting.communicate() == ("", "")  # It returns once the child has let go of the streams
    owner.kill()
    assert has_ended(server)
