"""A web server on loopback that answers as a test says, or else passes a request on."""

import contextlib
import http.client
import socket
import struct
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Request(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.seen.append((self.command, self.path, self.headers))
        with contextlib.suppress(OSError):
            self.server.rule(self)

    do_HEAD = do_PUT = do_POST = do_GET

    def log_message(self, *_):
        pass

    def answer(self, status, body=b"", headers=()):
        self.start(status, [("Content-Length", len(body)), *headers])
        if self.command != "HEAD":
            self.wfile.write(body)

    def start(self, status, headers):
        self.send_response_only(status)
        for name, value in headers:
            self.send_header(name, value)
        self.end_headers()

    def pass_on(self, port, without=(), share=1):
        """Sends that share of the body, and the headers of all of it."""
        headers = {name: value for name, value in self.headers.items() if name not in without}
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port)) as upstream:
            upstream.request(self.command, self.path, headers=headers)
            answer = upstream.getresponse()
            body, headers = answer.read(), answer.getheaders()
        if answer.chunked:
            headers = [one for one in headers if one[0].lower() != "transfer-encoding"]
            headers.append(("Content-Length", len(body)))
        self.start(answer.status, headers)
        self.wfile.write(body[: int(len(body) * share)])

    def reset(self):
        self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        self.close_connection = True


class Server(ThreadingHTTPServer):
    request_queue_size = 512

    def handle_error(self, *_):
        pass

    @property
    def url(self):
        return f"http://127.0.0.1:{self.server_port}"


@contextlib.contextmanager
def serving(rule, tls=None):
    """`rule` answers each request. The server's `seen` lists them."""
    with Server(("127.0.0.1", 0), Request) as server:
        server.rule, server.seen = rule, []
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
