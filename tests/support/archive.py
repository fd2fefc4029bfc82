"""A loopback server that answers as ENA and NCBI do, and misbehaves on demand."""

import hashlib
import json
import threading
import time
from collections import defaultdict
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

from support.machine import sh


class Archive(ThreadingHTTPServer):
    """`faults[name]` lists what goes wrong on the next requests for a file, or for `filereport`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}/api"
        self.runs = []
        self.files = {}
        self.requests = []
        self.faults = defaultdict(list)
        self.delay = self.downloading = self.most_at_once = 0

    def add(self, run, files, layout="PAIRED", **fields):
        """`files` maps the ends of names, such as `_1`, to contents."""
        named = {f"{run}{end}.fastq.gz": content for end, content in files.items()}
        self.files |= named
        self.runs.append(
            {"run_accession": run, "library_layout": layout, "library_strategy": "RNA-Seq", **fields}
            | {"fastq_ftp": ";".join(f"{self.host}/vol1/{name}" for name in named)}
            | {"fastq_md5": ";".join(hashlib.md5(content).hexdigest() for content in named.values())}
        )

    def add_to_ncbi(self, run, mates, folder):
        """A real SRA archive of these FASTQ files. Gives the settings that point sra-tools at this server."""
        sh("latf-load", "--quality", "PHRED_33", "--tmpfs", folder, "-o", folder / "loaded", *mates)
        sh("kar", "--create", folder / "packed.sra", "--directory", folder / "loaded")
        self.files[run] = (folder / "packed.sra").read_bytes()
        (folder / "settings.mkfg").write_text(
            f'/repository/remote/main/SDL.2/resolver-cgi = "http://{self.host}/sdl/2/retrieve"\n'
            '/LIBS/GUID = "00000000-0000-4000-8000-000000000000"\n'
            '/libs/cloud/report_instance_identity = "false"\n'
        )
        return folder / "settings.mkfg"

    def locate(self, run):
        """The answer of NCBI's locator service."""
        if run not in self.files:
            return {"bundle": run, "status": 404, "msg": "No data at given location."}
        file = {"object": f"srapub|{run}", "accession": run, "type": "sra", "name": run, "size": len(self.files[run])}
        file |= {"md5": hashlib.md5(self.files[run]).hexdigest(), "modificationDate": "2020-01-01T00:00:00Z"}
        file["locations"] = [{"service": "ncbi", "region": "be-md", "link": f"http://{self.host}/sra/{run}"}]
        return {"bundle": run, "status": 200, "msg": "ok", "files": [file]}

    def report(self, query):
        fields = query["fields"][0].split(",")
        rows = [[run.get(name, "") for name in fields] for run in self.runs if query["accession"][0] in run.values()]
        return "".join("\t".join(row) + "\n" for row in [fields, *rows]).encode()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        query = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())
        body = json.dumps({"version": "2", "result": [self.server.locate(run) for run in query.get("acc", [])]})
        self.begin(200, len(body))
        self.wfile.write(body.encode())

    def do_HEAD(self):
        self.begin(200, len(self.server.files[self.path.rsplit("/", 1)[-1]]))

    def begin(self, status, length):
        self.send_response(status)
        self.send_header("Content-Length", str(length))
        self.end_headers()

    def do_GET(self):
        archive = self.server
        address = urlsplit(self.path)
        name = address.path.rsplit("/", 1)[-1]
        archive.requests.append((name, self.headers["Range"]))
        fault = archive.faults[name].pop(0) if archive.faults[name] else None
        body = archive.report(parse_qs(address.query)) if name == "filereport" else archive.files.get(name)
        if fault == "fail" or body is None:
            self.send_error(503 if fault else 404)
            return
        if name != "filereport":
            archive.downloading += 1
            archive.most_at_once = max(archive.most_at_once, archive.downloading)
            time.sleep(archive.delay)
            archive.downloading -= 1
        start = int(self.headers["Range"][6:].split("-")[0]) if self.headers["Range"] else 0
        body = {"empty": b"", "corrupt": body[::-1]}.get(fault, body)[start:]
        self.begin(206 if start else 200, len(body))
        with suppress(ConnectionError):
            self.wfile.write(body[: len(body) // 2] if fault in ("truncate", "stall") else body)
            time.sleep(1 if fault == "stall" else 0)

    def log_message(self, *_):
        pass


@contextmanager
def serving():
    with Archive() as archive:
        threading.Thread(target=archive.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield archive
        finally:
            archive.shutdown()
