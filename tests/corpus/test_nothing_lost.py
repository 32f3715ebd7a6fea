"""Errors, signals, dead workers and full disks, with real processes."""

import os
import resource
import signal
import stat
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest
from support import conllu

BEFORE = conllu("the/DET/2/det cat/NOUN/0/root", "s").encode()
AFTER = conllu("cat/NOUN/0/root", "s").encode()
OLD = b"years of annotation\n"
APPLY = [sys.executable, "-m", "treerewrite", "apply", "r.rules"]


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "r.rules").write_text("rule drop { head; dep d [deprel=det]; DELETE d }")
    (tmp_path / "in.conllu").write_bytes(BEFORE)
    (tmp_path / "out.conllu").write_bytes(OLD)
    return tmp_path


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def feed(process, condition):
    """Keep a run going until the condition holds."""
    until(lambda: process.stdin.write(BEFORE * 3000) and condition())


def start(*options):
    return subprocess.Popen(
        [*APPLY, "-o", "out.conllu", *options],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def written(here):
    return sum(draft.stat().st_size for draft in here.glob(".*.tmp"))


def mid_run(here):
    process = start("--jobs", "2")
    feed(process, lambda: written(here) and len(psutil.Process(process.pid).children()) == 2)
    return process, psutil.Process(process.pid).children()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_a_signal_leaves_the_old_file_and_no_worker(here, number):
    process, workers = mid_run(here)
    os.killpg(process.pid, number)
    process.wait(60)
    assert b"Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode in (128 + number, -signal.SIGKILL)
    until(lambda: all(map(is_gone, workers)))
    assert (here / "out.conllu").read_bytes() == OLD
    assert number == signal.SIGKILL or not written(here)


def test_a_killed_worker_stops_the_run(here):
    process, workers = mid_run(here)
    workers[0].kill()
    errors = process.communicate(BEFORE * 60_000, timeout=120)[1].decode()
    assert (process.returncode, errors.startswith("error: a worker process was killed")) == (1, True)
    assert all(map(is_gone, workers))
    assert (here / "out.conllu").read_bytes() == OLD


def test_a_busy_worker_ends_with_its_parent(here):
    (here / "r.rules").write_text(r"rule endless { head x [form=/(a|aa)+\d/] }")
    (here / "in.conllu").write_bytes(conllu("a" * 60 + "/X/0/root").encode() * 9000)
    process = start("in.conllu", "--jobs", "2", "--on-error", "keep")
    until(lambda: any(child.cpu_times().user > 0.5 for child in psutil.Process(process.pid).children()))
    workers = psutil.Process(process.pid).children()
    process.kill()
    process.communicate(timeout=60)
    until(lambda: all(map(is_gone, workers)))


def test_a_bad_sentence_leaves_the_old_file(cli, here):
    assert cli("apply", "r.rules", "-o", "out.conllu", input=BEFORE * 9000 + b"1\tbad\n").returncode == 1
    assert cli("apply", "r.rules", "-o", "new.conllu", input=BEFORE * 9000 + b"1\tbad\n").returncode == 1
    assert (here / "out.conllu").read_bytes() == OLD
    assert sorted(os.listdir(here)) == ["in.conllu", "out.conllu", "r.rules"]


def test_a_full_disk_leaves_the_old_file(cli, here):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))

    done = cli("apply", "r.rules", "-o", "out.conllu", input=BEFORE * 20_000, preexec_fn=limit)
    assert (done.returncode, "cannot write out.conllu" in done.err) == (1, True)
    assert ((here / "out.conllu").read_bytes(), written(here)) == (OLD, 0)
    assert "No space left" in cli("apply", "r.rules", "in.conllu", "-o", "/dev/full").err
    with open("/dev/full", "wb") as full:
        done = subprocess.run([*APPLY, "in.conllu"], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (
        1,
        b"error: cannot write standard output: No space left on device\n",
    )


def test_the_output_may_be_the_input_through_a_link(cli, here):
    (here / "in.conllu").chmod(0o640)
    (here / "link").symlink_to("in.conllu")
    assert cli("apply", "r.rules", "in.conllu", "-o", "link").returncode == 0
    assert (here / "link").is_symlink()
    assert (here / "in.conllu").read_bytes() == AFTER
    assert stat.S_IMODE((here / "in.conllu").stat().st_mode) == 0o640


def test_a_new_file_follows_the_umask(cli, here):
    cli("apply", "r.rules", "in.conllu", "-o", "new.conllu", umask=0o027)
    assert stat.S_IMODE((here / "new.conllu").stat().st_mode) == 0o640


def test_dev_stdout_is_standard_output_whatever_that_is(cli, here):
    assert cli("apply", "r.rules", "in.conllu", "-o", "/dev/stdout").stdout == AFTER
    with open("out.conllu", "ab") as log:
        subprocess.run([*APPLY, "in.conllu", "-o", "/dev/stdout"], stdout=log, check=True)
    assert (here / "out.conllu").read_bytes() == OLD + AFTER


def test_appending_to_the_input_is_refused(here):
    with open("in.conllu", "ab") as same:
        assert subprocess.run([*APPLY, "in.conllu"], stdout=same, stderr=subprocess.DEVNULL).returncode == 2
    assert (here / "in.conllu").read_bytes() == BEFORE


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_closed_pipe_is_quiet(here, jobs):
    (here / "in.conllu").write_bytes(BEFORE * 40_000)
    process = subprocess.Popen(
        [*APPLY, "in.conllu", "-j", jobs], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )
    process.stdout.read(10)
    process.stdout.close()
    assert (process.stderr.read(), process.wait(60)) == (b"", 0)


def test_a_dask_cluster_gives_the_same_bytes_though_a_worker_dies(cli, here, tmp_path_factory):
    import distributed

    elsewhere = tmp_path_factory.mktemp("worker")
    with distributed.LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as cluster:
        address = cluster.scheduler_address
        command = [
            sys.executable,
            "-m",
            "distributed.cli.dask_worker",
            address,
            "--no-nanny",
            "--no-dashboard",
        ]
        command += ["--nthreads", "1", "--host", "127.0.0.1"]
        workers = [subprocess.Popen(command, cwd=elsewhere, stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            cluster.wait_for_workers(2, timeout=120)
            process, sent = start("--scheduler", address), []

            def send():
                sent.append(
                    b"".join(BEFORE.replace(b"= s", b"= %d-%d" % (len(sent), n)) for n in range(3000))
                )
                process.stdin.write(sent[-1])
                return written(here) and all(
                    w.has_what or w.processing for w in list(cluster.scheduler.workers.values())
                )

            until(send)
            workers[0].kill()
            for _ in range(8):
                send()
            assert (process.communicate(timeout=120)[1], process.returncode) == (b"", 0)
            assert (here / "out.conllu").read_bytes() == cli("apply", "r.rules", input=b"".join(sent)).stdout
            done = cli("apply", "r.rules", "--scheduler", address, input=BEFORE + b"1\tbad\n")
            assert (done.returncode, "<stdin>:6: " in done.err) == (1, True)
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()
