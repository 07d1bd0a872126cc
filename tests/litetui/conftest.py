import asyncio
import json
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest


@pytest.fixture
def until():
    async def wait(holds, explain=str, seconds=120):
        deadline = time.monotonic() + seconds
        while not holds():
            assert time.monotonic() < deadline, explain()
            await asyncio.sleep(0.01)

    return wait


@pytest.fixture
def serve():
    """Starts a local server. Its function takes the method, path and body, and gives a reply."""
    servers = []

    def start(answer):
        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                body = self.rfile.read(int(self.headers.get("content-length", 0)))
                status, content = answer(self.command, self.path, body and json.loads(body))
                is_json = not isinstance(content, bytes)
                content = json.dumps(content).encode() if is_json else content
                self.send_response(status)
                self.send_header(
                    "content-type", "application/json" if is_json else "application/binary"
                )
                self.send_header("content-length", len(content))
                self.end_headers()
                self.wfile.write(content)

            do_POST = do_GET

            def log_message(self, *_):
                pass

        servers.append(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        Thread(target=servers[-1].serve_forever, args=(0.01,), daemon=True).start()
        return f"http://127.0.0.1:{servers[-1].server_port}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()
