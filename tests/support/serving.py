"""A course under `chalkdeck serve`."""

import re
from contextlib import contextmanager
from http.client import HTTPConnection

import psutil

from tests.support.course import eventually, has_ended


class Preview:
    def __init__(self, process, log):
        self.process, self.log = process, log
        self.port = int(eventually(lambda: re.search(r"127.0.0.1:(\d+)", self.output()))[1])
        self.url = f"http://127.0.0.1:{self.port}"

    def output(self):
        return self.log.read_text(encoding="utf-8")

    def get(self, path, **headers):
        connection = HTTPConnection("127.0.0.1", self.port)
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        return response.status, response.read().decode(errors="replace")

    def wait_for(self, path, text):
        eventually(lambda: text in self.get(path)[1])


@contextmanager
def serving(course):
    log = course.root.parent / "serve.log"
    with open(log, "w") as output, course.start("serve", "--port", "0", output=output) as process:
        try:
            yield Preview(process, log)
        finally:
            family = psutil.Process(process.pid).children(recursive=True)
            process.terminate()
    assert "Traceback" not in log.read_text(encoding="utf-8")
    eventually(lambda: all(map(has_ended, family)))
