"""There is no Docker engine here: the file is checked, and its commands run on local servers."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from pipeline.web.guard import Access
from tests.conftest import lacking
from tests.support.servers import PROGRAM, postgres_programs, wait_for

ROOT = Path(__file__).parents[2]


def compose_config(**environment):
    if not shutil.which("docker-compose"):
        lacking("docker-compose")
    command = ["docker-compose", "config"]
    return subprocess.run(
        command, cwd=ROOT, env=os.environ | environment, capture_output=True, text=True
    )


@pytest.fixture
def services():
    result = compose_config(POSTGRES_PASSWORD="only for this test")
    assert result.returncode == 0, result.stderr
    return yaml.safe_load(result.stdout)["services"]


def test_there_is_no_default_password():
    assert "POSTGRES_PASSWORD" in compose_config(POSTGRES_PASSWORD="").stderr


def test_ports_stay_on_loopback_and_workers_can_scale(services):
    ports = [port for service in services.values() for port in service.get("ports", [])]
    assert len(ports) == 3
    assert all("127.0.0.1" in str(port) for port in ports)
    assert not {"ports", "container_name"} & set(services["worker"])


def test_the_servers_keep_off_the_ports_of_local_ones_and_have_room(services):
    for name, port in (("redis", "16379"), ("postgres", "15432")):
        assert port in str(services[name]["ports"])
    assert services["postgres"]["shm_size"]


def test_the_documented_step_keeps_the_passwords_when_it_is_run_again():
    step = re.search(r"(?s)    touch \.env.*?done\n", (ROOT / "docs/cluster.md").read_text())[0]
    subprocess.run(["sh", "-ec", step], check=True)
    first = Path(".env").read_text()
    subprocess.run(["sh", "-ec", step], check=True)
    assert Path(".env").read_text() == first
    assert re.findall(r"(\w+)=\w{32}", first) == ["POSTGRES_PASSWORD", "SUDOKU_PRESS_TOKEN"]


def test_other_containers_may_call_the_desk_by_the_name_of_its_service(services):
    command = services["web"]["command"]
    assert Access("token", [command[command.index("--allow-host") + 1]]).knows("web:8000")


def test_the_image_copies_only_what_exists_and_drops_root():
    lines = [line.split() for line in (ROOT / "Dockerfile").read_text().splitlines() if line]
    copied = [
        name
        for line in lines
        if line[0] == "COPY" and "--from=build" not in line
        for name in line[1:-1]
    ]
    assert copied
    assert all((ROOT / name).exists() for name in copied)
    assert ["USER", "press"] in lines


def test_the_services_commands_make_a_working_cluster(
    services, cluster, postgres, broker, run, monkeypatch, tmp_path
):
    monkeypatch.setenv("PATH", f"{Path(PROGRAM).parent}:{postgres_programs()}:{os.environ['PATH']}")
    broker.stop()
    broker.start(services["redis"]["command"])
    for name, port in (("redis", broker.port), ("postgres", postgres.port)):
        _, program, *arguments = services[name]["healthcheck"]["test"]
        subprocess.run([program, "-p", str(port), *arguments], check=True)

    local = {
        "postgresql://press@postgres:5432/press": postgres.new_database(),
        "redis://redis:6379/0": broker.url,
        "/home/press/shared": str(tmp_path / "shared"),
    }
    (tmp_path / "shared").mkdir()
    for name, value in services["worker"]["environment"].items():
        monkeypatch.setenv(name, local.get(value, value))
    subprocess.run(services["migrate"]["command"], check=True)
    cluster.start_worker(command=services["worker"]["command"], wait=False)
    run("generate", "--level", "easy:20")
    run("export", "shared/puzzles.txt")
    job = run("solve", "shared/puzzles.txt", "--out", "shared/out/", "--detach").stdout
    wait_for(Path("shared/out/_SUCCESS").exists, f"job {job}")
    assert len(Path("shared/out/part-000000.txt").read_text().split()) == 20


def test_the_workers_and_the_desk_mount_the_shared_folder(services):
    for service in (services["worker"], services["web"]):
        mounts = " ".join(map(str, service["volumes"]))
        assert service["environment"]["SUDOKU_PRESS_SHARED"] in mounts


def test_the_web_service_does_not_start_without_a_token(services, run):
    assert not services["web"]["environment"]["SUDOKU_PRESS_TOKEN"]
    assert "needs a token" in run(*services["web"]["command"][1:], code=2).stderr
