"""The JSON API. The app's page /api documents it."""

import json
from typing import Any

import pandas as pd
from flask import Blueprint, Response, request, url_for

from stressrank.errors import InputError
from stressrank.io.files import not_utf8
from stressrank.io.tables import table_text
from stressrank.web.answers import Answer, Service
from stressrank.web.queries import LIMITS, from_fasta, from_ids


def api(service: Service) -> Blueprint:
    routes = Blueprint("api", __name__, url_prefix="/api")

    @routes.get("/model")
    def model() -> dict[str, Any]:
        saved = service.model
        about = {
            "genes": len(saved.labels.gene_ids),
            "simulated": saved.manifest.simulated,
            "stresses": service.quality,
        }
        return about | {"scores_proteins": bool(service.proteins), "limits": LIMITS}

    @routes.get("/genes/<path:name>")
    def gene(name: str) -> dict[str, Any]:
        return _as_json(service.answer(from_ids([name]))[0])

    @routes.post("/genes")
    def genes() -> dict[str, Any]:
        ids = _field("ids")
        if not isinstance(ids, list) or not all(isinstance(name, str) for name in ids):
            raise InputError('Send JSON such as {"ids": ["first", "second"]}.')
        return _as_json(service.answer(from_ids(ids))[0])

    @routes.post("/proteins")
    def proteins() -> tuple[dict[str, Any], int]:
        text = _field("fasta") if request.is_json else _body()
        if not isinstance(text, str):
            raise InputError('Send FASTA as the body, or JSON such as {"fasta": ">name\\nMKV..."}.')
        answer, token = service.answer(from_fasta(text, service.model.index))
        return (_as_json(answer) | {"job": url_for("api.job", token=token)}, 202) if token else (_as_json(answer), 200)

    @routes.get("/jobs/<token>")
    def job(token: str) -> dict[str, Any]:
        return _as_json(service.kept(token))

    @routes.get("/jobs/<token>/scores.tsv")
    def download(token: str) -> Response:
        answer = service.kept(token)
        if not answer.tables:
            raise InputError("The job has not finished.")
        return as_download(answer.as_table(), "stressrank_scores.tsv")

    return routes


def as_download(table: pd.DataFrame, name: str) -> Response:
    headers = {"Content-Disposition": f"attachment; filename={name}"}
    return Response(table_text(table), headers=headers, mimetype="text/tab-separated-values")


def _body() -> str:
    try:
        return request.get_data().decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise not_utf8("The request") from error


def _field(name: str) -> object:
    try:
        body = json.loads(_body())
        # JSON can spell half of a surrogate pair, which is no text.
        json.dumps(body, ensure_ascii=False).encode()
    except ValueError, RecursionError:
        return None
    return body.get(name) if isinstance(body, dict) else None


def _as_json(answer: Answer) -> dict[str, Any]:
    progress = {"status": answer.status, "done": answer.done, "total": answer.total}
    if progress["status"] != "done":
        return progress | ({"error": answer.error} if answer.error else {})
    return progress | {
        "genes": answer.genes(),
        "unknown": answer.unknown,
        "notes": answer.notes,
        "quality": answer.quality,
    }
