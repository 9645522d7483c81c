"""Try the check in a real Weblate: `python -m tests.plugins.weblate_trial VENV`.

VENV holds Weblate and this project. PostgreSQL's server programs, Redis and Chromium must be installed.
It starts them all on 127.0.0.1, runs `scenario.py`, edits a string in the browser, and retakes the picture.
"""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import click
from playwright.sync_api import expect

from tests.reports.browser import ROOT, chromium

START_SECONDS = 300


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def start(stack, command, port, log, **options):
    """Run a server until the stack closes, and wait for its port."""
    output = stack.enter_context(log.open("w"))
    process = stack.enter_context(subprocess.Popen(command, stdout=output, stderr=output, **options))
    stack.callback(process.terminate)
    deadline = time.monotonic() + START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.2)
    raise click.ClickException(f"{command[0]} did not start:\n{log.read_text()}")


def start_postgres(stack, folder, port):
    programs = Path(subprocess.check_output(["pg_config", "--bindir"], text=True).strip())
    data, user = folder / "postgres", "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
    if not data.exists():
        data.mkdir()
        if user:
            folder.chmod(0o755)
            shutil.chown(data, user)
        setup = [programs / "initdb", "-D", data, "-U", "weblate", "-A", "trust", "-E", "UTF8", "--no-sync"]
        subprocess.run(setup, user=user, cwd=data, check=True, stdout=subprocess.DEVNULL)
    command = [programs / "postgres", "-D", data, "-h", "127.0.0.1", "-p", str(port), "-k", "", "-F"]
    start(stack, command, port, folder / "postgres.log", user=user, cwd=data)


def edit_in_browser(address, password):
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1360, "height": 720})
        page.set_default_timeout(1000 * START_SECONDS)
        page.goto(f"{address}/accounts/login/")
        page.fill("[name=username]", "admin")
        page.fill("[name=password]", password)
        page.press("[name=password]", "Enter")
        page.wait_for_url(lambda url: "login" not in url)
        page.goto(f"{address}/translate/pump/manual/sk/?q=source:valves")
        page.fill("textarea[name=target_0]", "Skôr než tlak prekročí 16 barov, zatvorte obe klapky.")
        with page.expect_navigation():
            page.click("button[name=save]")
        message = page.locator(".check-description", has_text="16 barov")
        expect(message).to_contain_text("ventil", timeout=1000 * START_SECONDS)
        page.screenshot(path=ROOT / "docs/images/weblate.png")
        click.echo(f"The editor shows: {message.inner_text()}")


@click.command()
@click.argument("venv", type=click.Path(exists=True, resolve_path=True, path_type=Path))
@click.option("--folder", type=click.Path(resolve_path=True, path_type=Path), help="Keep the database here.")
@click.option("--keep-running", is_flag=True, help="Leave Weblate up afterwards, until Enter is pressed.")
def main(venv, folder, keep_running):
    with ExitStack() as stack:
        folder = folder or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        folder.mkdir(exist_ok=True)
        postgres, redis, web, password = free_port(), free_port(), free_port(), secrets.token_urlsafe()
        start_postgres(stack, folder, postgres)
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(redis), "--save", ""]
        start(stack, command, redis, folder / "redis.log", cwd=folder)
        environment = os.environ | {
            "PATH": f"{venv / 'bin'}{os.pathsep}{os.environ['PATH']}",
            "PYTHONPATH": str(ROOT),
            "DJANGO_SETTINGS_MODULE": f"{__package__}.settings",
            "TRIAL_FOLDER": str(folder),
            "TRIAL_PORTS": f"{postgres} {redis} {web}",
        }
        for arguments in (
            ["migrate", "--noinput", "--skip-checks", "-v", "0"],
            ["createadmin", "--update", f"--password={password}"],
            ["shell", "-v", "0", "-c", f"from {__package__}.scenario import run; run()"],
        ):
            subprocess.run(["weblate", *arguments], env=environment, check=True)
        command = ["weblate", "runserver", "--noreload", "--insecure", "--skip-checks", f"127.0.0.1:{web}"]
        start(stack, command, web, folder / "weblate.log", env=environment)
        edit_in_browser(f"http://127.0.0.1:{web}", password)
        if keep_running:
            input(f"Sign in at http://127.0.0.1:{web}/ as admin, with {password}. Enter stops Weblate.")


if __name__ == "__main__":
    main()
