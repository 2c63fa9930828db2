"""The container's life cycle, with the real SDK against a mock of the Engine API on a socket of our own."""

import json
import os
import signal
import struct
import subprocess
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingUnixStreamServer
from types import SimpleNamespace

import numpy as np
import pytest

from ensinfer.engines.containers import MOUNT, Runtime
from ensinfer.engines.dispatch import run_plan
from ensinfer.engines.settings import CustomMethod, EngineSettings, Plan
from ensinfer.errors import MethodError

RUNTIME = Runtime("docker", cpus=2, memory_mb=900)


class Handler(BaseHTTPRequestHandler):
    def reply(self, status, body=b""):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        daemon, path = self.server.daemon, self.path.partition("?")[0]
        if path.endswith("/version"):
            self.reply(200, {"ApiVersion": "1.45"})
        elif path.endswith("/logs"):
            daemon.running.set()
            daemon.may_finish.wait(60)
            self.reply(200, struct.pack(">BxxxL", 1, 6) + b"hello\n")
        else:
            self.reply(200, {"Id": "c1", "Config": {"Tty": False}})

    def do_POST(self):
        daemon = self.server.daemon
        if "/create" in self.path:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            if request["Image"] == "absent":
                self.reply(404, {"message": "No such image: absent"})
            else:
                daemon.created, daemon.containers = request, daemon.containers + 1
                self.reply(201, {"Id": "c1"})
        elif self.path.endswith("/start"):
            daemon.work(daemon.created["Entrypoint"], Path(daemon.created["HostConfig"]["Mounts"][0]["Source"]))
            self.reply(204)
        else:
            self.reply(200, {"StatusCode": daemon.status})

    def do_DELETE(self):
        self.server.daemon.containers -= "force=True" in self.path
        self.reply(204)

    def log_message(self, *_):
        pass


@pytest.fixture
def daemon(monkeypatch):
    state = SimpleNamespace(
        containers=0, status=0, work=lambda *_: None, running=threading.Event(), may_finish=threading.Event()
    )
    state.may_finish.set()
    with tempfile.TemporaryDirectory() as folder, ThreadingUnixStreamServer(f"{folder}/s", Handler) as server:
        server.daemon, server.handle_error = state, lambda *_: None
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("DOCKER_HOST", f"unix://{folder}/s")
        yield state
        state.may_finish.set()
        server.shutdown()


def test_a_container_is_confined_logged_and_removed(daemon, tmp_path, capfd):
    RUNTIME.run("image", ["program", "a b"], tmp_path)
    request, host = daemon.created, daemon.created["HostConfig"]
    assert (request["Entrypoint"], request["User"]) == (["program", "a b"], f"{os.getuid()}:{os.getgid()}")
    assert (host["NetworkMode"], host["NanoCpus"], host["Memory"]) == ("none", 2 * 10**9, 900 * 2**20)
    assert [(mount["Source"], mount["Target"]) for mount in host["Mounts"]] == [(str(tmp_path), MOUNT)]
    assert "hello" in capfd.readouterr().err
    assert daemon.containers == 0


def test_a_failed_container_is_named_and_removed(daemon, tmp_path):
    daemon.status = 137
    with pytest.raises(MethodError, match=r"image ended with status 137.*900 MB"):
        RUNTIME.run("image", ["program"], tmp_path)
    assert daemon.containers == 0


def test_a_missing_image_or_daemon_is_explained(daemon, tmp_path, monkeypatch):
    with pytest.raises(MethodError, match="docker pull absent"):
        RUNTIME.run("absent", ["program"], tmp_path)
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/none")
    with pytest.raises(MethodError, match="Docker does not answer"):
        RUNTIME.run("image", ["program"], tmp_path)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, "time limit"])
def test_a_stopped_job_removes_its_container(daemon, study, tmp_path, stop):
    daemon.may_finish.clear()
    study.dataset.save(tmp_path / "dataset.npz")
    plan = Plan(method="pidc", where=EngineSettings(engine="docker", image="beeline")).model_dump_json()
    limit = "0.05" if stop == "time limit" else "0"
    command = [
        sys.executable,
        "-m",
        "ensinfer.jobs.infer",
        plan,
        "dataset.npz",
        "--out",
        "out.npz",
        "--minutes",
        limit,
    ]
    job = subprocess.Popen(
        command, cwd=tmp_path, start_new_session=True, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    )
    assert daemon.running.wait(60)
    if stop != "time limit":
        os.killpg(job.pid, stop)
    assert job.wait(60) != 0
    assert daemon.containers == 0
    assert [path.name for path in tmp_path.iterdir()] == ["dataset.npz"]


def test_our_images_command_gives_the_native_scores(daemon, study, tmp_path):
    def run_here(command, folder):
        subprocess.run([sys.executable, *(part.replace(MOUNT, str(folder)) for part in command[1:])], check=True)

    daemon.work = run_here
    plan = Plan(method="correlation", parameters={"kind": "spearman"})
    contained = run_plan(plan.model_copy(update={"where": EngineSettings(engine="docker")}), study.dataset, RUNTIME)
    np.testing.assert_array_equal(contained.values, run_plan(plan, study.dataset, RUNTIME).values)
    assert contained.origin.ours


def test_an_original_runs_once_for_each_branch_and_keeps_the_strongest(daemon, tmp_path):
    from support import dataset_of

    answers = iter(["G1\tG2\t0.5\nG2\tG1\t0.1\n", "G1\tG2\t-0.7\n"])
    daemon.work = lambda command, folder: (folder / "out.txt").write_text("Gene1\tGene2\tScore\n" + next(answers))
    dataset = dataset_of(np.arange(24).reshape(3, 8), series=[range(4)] * 2, pseudotime=True)
    where = EngineSettings(engine="docker", image="beeline", parameters={"maxLag": "0.1; rm x"})
    scores = run_plan(Plan(method="leap", where=where), dataset, RUNTIME)
    np.testing.assert_allclose(scores.values, [[0, -0.7, 0], [0.1, 0, 0], [0, 0, 0]])
    assert daemon.created["Entrypoint"][2] == f"Rscript /runLeap.R {MOUNT}/in.csv '0.1; rm x' {MOUNT}/out.txt"
    assert not scores.origin.ours


def test_a_users_command_runs_in_its_image(daemon, study, tmp_path):
    daemon.work = lambda command, folder: (folder / "edges.tsv").write_text(f"TF01\tG01\t{command[1]}\n")
    plan = Plan(method="mine", custom=CustomMethod(command=["tool", "{seed}"], image="mine:1"), seed=7)
    assert run_plan(plan, study.dataset, RUNTIME).values[0, study.dataset.genes.index("G01")] == 7
    assert daemon.created["Image"] == "mine:1"


def test_apptainer_gets_the_same_confinement(tmp_path, monkeypatch):
    (tmp_path / "apptainer").write_text('#!/bin/sh\necho "$@" > arguments\n')
    (tmp_path / "apptainer").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("SLURM_JOB_ID", raising=False)
    Runtime("apptainer", 2, 900).run("grnbeeline/scode:base", ["ruby", "x"], tmp_path, "/SCODE")
    assert (tmp_path / "arguments").read_text().strip() == (
        f"exec --containall --net --network none --cpus 2 --memory 900M --bind .:{MOUNT} --pwd /SCODE "
        "docker://grnbeeline/scode:base ruby x"
    )
    Runtime("apptainer", 2, 900).run("grnbeeline/pidc:base", ["julia", "x"], tmp_path, as_root=True)
    assert {"--fakeroot", "--no-home", "--writable-tmpfs"} < set((tmp_path / "arguments").read_text().split())
    (tmp_path / "apptainer").unlink()
    with pytest.raises(MethodError, match="Install Apptainer"):
        Runtime("apptainer", 2, 900).run("image", ["x"], tmp_path)


def original(daemon, name, output):
    """The request that one of BEELINE's images gets."""
    from support import dataset_of

    daemon.work = lambda command, folder: (folder / "out.txt").write_text(output)
    plan = Plan(method=name, where=EngineSettings(engine="docker", image="beeline"))
    layer = run_plan(plan, dataset_of(np.arange(24).reshape(2, 12), series=[range(12)]), RUNTIME)
    return daemon.created, layer


@pytest.mark.parametrize(("name", "output"), [("pidc", "G1\tG2\t1\n"), ("grisli", "1,2\n3,4\n")])
def test_images_that_keep_files_in_roots_home_run_as_root(daemon, name, output):
    request, _ = original(daemon, name, output)
    assert (request["User"], request["Env"]) == ("0:0", ["HOME=/root"])
    assert "chown" in request["Entrypoint"][2]
    assert request["HostConfig"]["NetworkMode"] == "none"


@pytest.mark.parametrize(
    ("name", "output"),
    [("leap", "Gene1\tGene2\tScore\nG1\tG2\t1\n"), ("genie3", "TF\ttarget\timportance\nG1\tG2\t1\n")],
)
def test_images_that_write_where_they_start_do_so_in_the_users_folder(daemon, name, output, monkeypatch):
    monkeypatch.setattr(os, "getuid", lambda: 1234)
    request, _ = original(daemon, name, output)
    assert (request["User"].partition(":")[0], request["WorkingDir"]) == ("1234", MOUNT)
    assert request["Entrypoint"][2].split()[1].startswith("/run")


def test_another_build_of_an_image_is_used_and_recorded(daemon, study):
    daemon.work = lambda command, folder: (folder / "out.txt").write_text("G1\tG2\t1\n")
    where = EngineSettings(engine="docker", image="beeline", beeline_image="pidc:mine")
    assert run_plan(Plan(method="pidc", where=where), study.dataset, RUNTIME).origin.engine == "docker, pidc:mine"
    assert daemon.created["Image"] == "pidc:mine"


def test_sincerities_claims_no_sign(daemon):
    _, layer = original(daemon, "sincerities", "SourceGENES,TargetGENES,Interaction,Edges\nG1,G2,0.3,repression\n")
    assert not layer.signed


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_what_root_wrote_goes_to_the_folders_owner_even_after_a_failure(daemon, tmp_path):
    RUNTIME.run("image", ["sh", "-c", 'mkdir out; echo "$HOME" > "out/a b"; exit 3'], tmp_path, as_root=True)
    (folder := tmp_path / "mounted").mkdir()
    os.chown(folder, 1234, 2345)
    command = [part.replace(MOUNT, str(folder)) for part in daemon.created["Entrypoint"]]
    assert subprocess.run(command, cwd=folder, check=False).returncode == 3
    assert (folder / "out/a b").read_text() == "/root\n"
    assert {(path.stat().st_uid, path.stat().st_gid) for path in folder.rglob("*")} == {(1234, 2345)}
