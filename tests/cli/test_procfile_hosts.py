"""The Procfile, on hosts as they are."""

import re
import sys
import sysconfig
import venv
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from importlib import metadata
from pathlib import Path

import psycopg
import pytest
import trustme

from tests.support.club import ADA, BO
from tests.support.product import fetch, press
from tests.support.programs import free_port, listens, need, wait_for
from tests.support.stack import PROCFILE, ROOT, Stack

pytestmark = pytest.mark.slow


def install_only_requirements(folder):
    """Puts the source in `folder`, beside an environment with only the pinned packages. Gives the host's PATH."""
    for name in ("app.py", "worker.py", "splendor_pbem", "templates"):
        (folder / name).symlink_to(ROOT / name)
    home = folder / "venv"
    venv.create(home, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": home}))
    for name in re.findall(r"(?m)^([\w-]+)==", (ROOT / "requirements.txt").read_text()):
        # Some are pinned for other platforms.
        for package in metadata.distributions(name=name):
            for top in {file.parts[0] for file in package.files} - {"..", "__pycache__"}:
                with suppress(FileExistsError):
                    (packages / top).symlink_to(package.locate_file(top))
            for command in package.entry_points.select(group="console_scripts"):
                script = home / "bin" / command.name
                script.write_text(f"#!{home}/bin/python\nimport {command.module} as it\nit.{command.attr}()\n")
                script.chmod(0o755)
    return f"{home}/bin:/bin"


def test_every_line_runs_with_only_the_requirements_installed(tmp_path, inbox, postgres):
    path = install_only_requirements(tmp_path)
    with closing(Stack(tmp_path, inbox, postgres.new_database())) as stack:
        stack.start("redis")
        stack.start("release", PATH=path)
        assert stack.processes["release"].wait() == 0, stack.log("release")
        stack.run("check")
        for name in PROCFILE.keys() - {"release"}:
            stack.start(name, PATH=path)
        stack.wait_until_up("web").new(ADA, "bot:easy", "--turn-time", "8s")

        # Only beat brings the sweep that sends a last call.
        assert inbox.wait("last-call").to == ADA


def test_the_python_that_hosts_are_asked_for_is_the_one_that_is_pinned_for():
    assert f"--python-version {(ROOT / '.python-version').read_text().strip()} " in (ROOT / "scripts/pin").read_text()


def test_two_web_machines_and_a_worker_fit_in_twenty_connections(tmp_path, inbox, postgres):
    url, port = postgres.new_database(migrated=True), free_port()
    count = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND pid != pg_backend_pid()"
    with closing(Stack(tmp_path, inbox, url)) as stack, psycopg.connect(url, autocommit=True) as watcher:
        stack.start("web-2", PORT=str(port))
        game = stack.start_all().new(ADA, BO)
        inbox.wait("turn")
        sites = [stack.url, f"http://127.0.0.1:{port}"]
        wait_for(lambda: listens(port), "the second site")

        with ThreadPoolExecutor(48) as visitors:
            pages, most = [visitors.submit(fetch, f"{site}/games/{game}") for site in sites * 100], 0
            while not all(page.done() for page in pages):
                most = max(most, watcher.execute(count).fetchone()[0])
                with suppress(TimeoutError):
                    pages[-1].result(0.05)

        assert {page.result().status for page in pages} == {200}
        assert 0 < most <= 16


def test_a_bad_number_of_connections_is_named(tmp_path, inbox):
    with closing(Stack(tmp_path, inbox, "postgres://127.0.0.1/unused", WEB_DATABASE_CONNECTIONS="0")) as stack:
        stack.spawn("app", [sys.executable, ROOT / "app.py"])

        assert stack.processes["app"].wait() == 1
        assert stack.log("app").startswith("Error: WEB_DATABASE_CONNECTIONS")


def test_a_self_signed_redis_is_refused_with_the_setting_that_makes_it_work(tmp_path, inbox, postgres):
    pem = tmp_path / "redis.pem"
    trustme.CA().issue_cert("redis.example.org").private_key_and_cert_chain_pem.write_to_path(pem)
    with closing(Stack(tmp_path, inbox, postgres.new_database(migrated=True))) as stack:
        tls = ["--tls-port", str(stack.redis_port), "--tls-cert-file", pem, "--tls-key-file", pem]
        plain = ["--bind", "127.0.0.1", "--port", "0", "--save", ""]
        stack.spawn("redis", [need("redis-server", "redis-server"), *plain, *tls, "--tls-auth-clients", "no"])
        wait_for(lambda: listens(stack.redis_port), "Redis")
        stack.env["REDIS_URL"] = f"rediss://127.0.0.1:{stack.redis_port}"

        for name in ("worker", "beat"):
            stack.start(name)
            wait_for(lambda name=name: "?ssl_cert_reqs=none" in stack.log(name), f"{name} to name the setting")
            stack.kill(name)
        stack.env["REDIS_URL"] += "?ssl_cert_reqs=none"
        stack.start("worker")
        stack.start("beat")
        stack.new(ADA, BO)

        assert inbox.wait("turn").to == ADA


def test_a_game_is_played_and_backed_up_through_pgbouncer(product, inbox, postgres):
    with postgres.pooled(postgres.new_database()) as url:
        product.env |= {"DATABASE_URL": url, "SECRET_KEY": "for tests"}
        game = product.serve().new(ADA, "bot:easy")
        for turn in (1, 3, 5):
            assert press(inbox.wait("turn", turn=turn).actions["reserve-deck-1"]).status == 200
        inbox.wait("turn", turn=7)
        product.run("restore", product.run("backup", "games.db").stdout.strip(), "--replace")
        product.run("check")

        assert len(product.export(game)["turns"]) == 6
        assert "prepared statement" not in product.log()
