"""The pages, and the app that holds them and the API."""

from contextlib import suppress

from flask import Blueprint, Flask, Response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from jinja2 import ChoiceLoader, PackageLoader
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge, SecurityError

from stressrank.errors import InputError
from stressrank.io.limits import OverLimit
from stressrank.report.candidates import all_stresses
from stressrank.report.templating import LOADER, configure
from stressrank.web.answers import MAX_WAITING_JOBS, Busy, Service, Unknown
from stressrank.web.api import api, as_download
from stressrank.web.queries import LIMITS, TOO_BIG, from_ids, from_text, from_upload

_STATUS = {Unknown: 404, OverLimit: 413, Busy: 503}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}


def create_app(service: Service, hosts: list[str] | None = None) -> Flask:
    """`hosts` are the names that it may be reached by, so that another site cannot pose as a local one."""
    app = Flask(__name__)
    app.config |= {
        "MAX_CONTENT_LENGTH": LIMITS["bytes"],
        "MAX_FORM_MEMORY_SIZE": LIMITS["bytes"],
        "TRUSTED_HOSTS": hosts,
    }
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.jinja_loader = ChoiceLoader([PackageLoader("stressrank.web"), LOADER])
    configure(app.jinja_env).globals |= {
        "service": service,
        "limits": LIMITS,
        "too_big": TOO_BIG,
        "max_waiting": MAX_WAITING_JOBS,
    }
    app.register_blueprint(api(service))
    app.register_blueprint(_pages(service))

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(InputError)
    @app.errorhandler(HTTPException)
    def refuse(error: InputError | HTTPException) -> ResponseReturnValue:
        if isinstance(error, InputError):
            message = " ".join(error.args)
            status = _STATUS.get(type(error), 400)
        else:
            message = TOO_BIG if isinstance(error, RequestEntityTooLarge) else str(error.description)
            status = error.code or 500
        if request.path.startswith("/api/") or isinstance(error, SecurityError):
            return {"error": message}, status
        typed = ""
        with suppress(HTTPException):
            typed = request.form.get("query", "")
        return render_template("form.html", error=message, typed=typed), status

    return app


def _pages(service: Service) -> Blueprint:
    pages = Blueprint("pages", __name__)

    def chosen_stress() -> str:
        """Empty for all."""
        stress = request.args.get("stress", service.model.stresses[0])
        if stress and stress not in service.model.stresses:
            raise Unknown(f"The model has no stress called {stress}.")
        return stress

    @pages.get("/")
    def ranking() -> str:
        return render_template("ranking.html", stress=chosen_stress())

    @pages.get("/ranking.tsv")
    def whole_ranking() -> Response:
        stress = chosen_stress()
        table = service.described[stress] if stress else all_stresses(service.described)
        return as_download(table, "stressrank_ranking.tsv")

    @pages.get("/score")
    def form() -> str:
        examples = {"ids": lambda: "\n".join(service.example_ids())}
        examples["proteins"] = lambda: "".join(
            f">{name}\n{letters}\n" for name, letters in service.example_proteins().items()
        )
        return render_template("form.html", error="", typed=examples.get(request.args.get("example", ""), str)())

    @pages.post("/")
    def submit() -> ResponseReturnValue:
        typed = request.form.get("query", "")
        upload = request.files.get("file")
        if upload and typed.strip():
            raise InputError(
                "There is both text and a file. Clear the text and choose the file again, or send the text alone."
            )
        index = service.model.index
        answer, token = service.answer(from_upload(upload, index) if upload else from_text(typed, index))
        return redirect(url_for("pages.results", token=token or service.keep(answer)), 303)

    @pages.get("/results/<token>")
    def results(token: str) -> str:
        if (answer := service.kept(token)).error:
            raise InputError(answer.error)
        return render_template("results.html" if answer.tables else "progress.html", answer=answer, token=token)

    @pages.get("/results/<token>/<int:row>")
    def reasons(token: str, row: int) -> str:
        if not (genes := (answer := service.kept(token)).genes(slice(row, row + 1))):
            raise Unknown("These results have no such gene.")
        return render_template("gene.html", answer=answer, genes=genes, token=token)

    @pages.get("/genes/<path:name>")
    def gene(name: str) -> str:
        answer, _ = service.answer(from_ids([name]))
        return render_template("gene.html", answer=answer, genes=answer.genes(), token=None)

    @pages.get("/api")
    def api_page() -> str:
        return render_template("api.html")

    @pages.get("/style.css")
    def style() -> Response:
        return Response(render_template("style.css") + render_template("app.css"), mimetype="text/css")

    @pages.get("/genes.js")
    def scripts() -> Response:
        return Response(render_template("scripts.js"), mimetype="text/javascript")

    return pages
