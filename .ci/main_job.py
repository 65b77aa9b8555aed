"""The main job with the Podium installed beside this Python: select by command, then upload and select by REST."""

import json
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import suppress
from pathlib import Path

PODIUM = Path(sys.executable).with_name("podium")
PEOPLE = "id,town,age\n" + "".join(f"u{n},t{n % 7},{18 + n % 50}\n" for n in range(200))


def podium(*arguments):
    return subprocess.check_output([PODIUM, *arguments], text=True)


def eventually(attempt):
    for _ in range(600):
        with suppress(OSError):
            if result := attempt():
                return result
        time.sleep(0.25)
    raise SystemExit("The server did not get there in time.")


def main(home):
    os.environ["PODIUM_HOME"] = home
    Path("people.csv").write_text(PEOPLE)
    by_command = json.loads(podium("select", "people.csv", "-n", "5", "--json"))["people"]
    token = podium("token", "create", "--role", "admin").strip()
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def fetch(path, body=None, kind="application/json"):
        headers = {"Authorization": f"Bearer {token}", "Content-Type": kind}
        request = urllib.request.Request(f"http://127.0.0.1:{port}{path}", body and body.encode(), headers)
        with urllib.request.urlopen(request, timeout=60) as reply:
            return reply.read().decode()

    server = subprocess.Popen([PODIUM, "serve", "--demo", "--port", str(port)], stdout=subprocess.DEVNULL)
    try:
        eventually(lambda: fetch("/healthz"))
        form = f'--x\r\nContent-Disposition: form-data; name="file"; filename="people.csv"\r\n\r\n{PEOPLE}\r\n--x--\r\n'
        dataset = (
            "/api/v1/datasets/" + json.loads(fetch("/api/v1/datasets", form, "multipart/form-data; boundary=x"))["id"]
        )
        eventually(lambda: json.loads(fetch(dataset))["state"] == "ready")
        assert json.loads(fetch(f"{dataset}/selections", '{"size": 5}'))["people"] == by_command
        eventually(lambda: json.loads(fetch("/api/v1/datasets/demo/configurations"))["total"] > 1)
        assets = re.findall(r'"(/static/[^"]+)"', fetch("/"))
        assert len(assets) > 2
        assert all(fetch(asset) for asset in assets)
    finally:
        server.terminate()
        server.wait(60)


with tempfile.TemporaryDirectory() as folder:
    main(folder)
