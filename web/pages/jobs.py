"""Uploads, learning, the check, the export and classification: starting them, and following them."""

import re
import secrets
from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from typing import Any

from flask import Blueprint, Response, abort, flash, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user
from werkzeug.datastructures import FileStorage

from kg.encodings import checked_encoding
from kg.errors import InputError, NotFoundError, OntograftError
from kg.exporting.export import file_name
from kg.importing.empty import empty_ontology
from kg.model.id_patterns import short_name
from kg.model.profile import Dialect
from kg.storage.journal.accounts import Role
from web import parameters
from web.access import may, needs
from web.jobs.job import Job, JobAnswer, Task
from web.parameters import choice, flag, text
from web.rendering.hints import PAGES
from web.state import state, workspace

blueprint = Blueprint("jobs", __name__, url_prefix="/jobs")
_MOST_NAME_BYTES = 160
_TASK_PAGES = {
    Task.DATA: "data.page",
    Task.CHECK: "overview.check",
    Task.DEFINE: "classification.page",
    Task.CLASSIFY: "classification.page",
    Task.CLUSTER: "classification.clusters",
}


@blueprint.post("/import")
@needs(Role.ADMIN, upload=True)
def import_ontology() -> ResponseReturnValue:
    def start() -> None:
        source, companions = _uploads("ontology", "the ontology's file")[0], _uploads("companions")
        files = {_name(file): file for file in (*companions, source)}
        _start(Task.IMPORT, files, name=_name(source), replace=flag("replace"))

    return _start_and_redirect(start, "ontology")


@blueprint.post("/init")
@needs(Role.ADMIN)
def init() -> ResponseReturnValue:
    def start() -> None:
        if workspace().revision:
            raise InputError("The workspace holds an ontology already.")
        iri, dialect = text("iri").strip(), choice("dialect", Dialect) or Dialect.SKOS
        language = text("language").strip().lower() or "en"
        # The OBO format has no languages, while its dialect in Turtle does.
        name = f"{short_name(iri)[:80] or 'ontology'}.{'obo' if (dialect, language) == (Dialect.OBO, 'en') else 'ttl'}"
        content = empty_ontology(Path(name), iri, dialect, language)
        _start(Task.IMPORT, {name: FileStorage(BytesIO(content))}, name=name, replace=False, is_new=True)

    return _start_and_redirect(start, "documents")


@blueprint.post("/documents")
@needs(Role.CURATOR, upload=True)
def add_documents() -> ResponseReturnValue:
    def start() -> None:
        uploads, task = _uploads("documents", "some documents"), Task.TERMS if flag("terms") else Task.DOCUMENTS
        if task is Task.TERMS and len(uploads) > 1:
            raise InputError("Upload one list of terms at a time.")
        language = workspace().queue.language(text("language").strip())
        _start(task, _in_own_folders(uploads), column=text("column").strip() or None, language=language)

    return _start_and_redirect(start, "documents")


@blueprint.post("/learn")
@needs(Role.CURATOR)
def learn() -> ResponseReturnValue:
    def start() -> None:
        if not workspace().library.has_files():
            raise InputError("Upload some documents first.")
        _start(Task.LEARN, {}, language=workspace().queue.language(text("language").strip()))

    return _start_and_redirect(start, "documents")


@blueprint.post("/data")
@needs(Role.CURATOR, upload=True)
def load_data() -> ResponseReturnValue:
    def start() -> None:
        _start(Task.DATA, _in_own_folders(_uploads("data", "a file of data")[:1]), graph=text("graph").strip() or None)

    return _start_and_redirect(start, page=_TASK_PAGES[Task.DATA])


@blueprint.post("/check")
@needs(Role.CURATOR)
def check() -> ResponseReturnValue:
    def start() -> None:
        _start(Task.CHECK, {})

    return _start_and_redirect(start, page="overview.check")


@blueprint.post("/export")
@needs(Role.READER)
def export() -> ResponseReturnValue:
    def start() -> dict[str, int]:
        file_name(workspace().source_path, text("format"))  # an unknown format is told at once
        return {"download": _start(Task.EXPORT, {}, format=text("format") or None).id}

    return _start_and_redirect(start, "export")


@blueprint.post("/define")
@needs(Role.CURATOR, upload=True)
def define() -> ResponseReturnValue:
    def start() -> None:
        options = {field: text(field).strip() or None for field in ("name", "column", "label_column")}
        files = _in_own_folders(_uploads("classes", "a file of rules or examples")[:1])
        _start(Task.DEFINE, files, are_rules=text("basis") != "examples", **options)

    return _start_and_redirect(start, "classes", _TASK_PAGES[Task.DEFINE])


@blueprint.post("/classify")
@needs(Role.CURATOR, upload=True)
def classify() -> ResponseReturnValue:
    def start() -> dict[str, str]:
        scheme = workspace().schemes.get(text("scheme")).name
        _start(
            Task.CLASSIFY, _in_own_folders(_uploads("documents")), scheme=scheme, column=text("column").strip() or None
        )
        return {"scheme": scheme}

    return _start_and_redirect(start, "many", _TASK_PAGES[Task.CLASSIFY])


@blueprint.post("/cluster")
@needs(Role.CURATOR, upload=True)
def cluster() -> ResponseReturnValue:
    def start() -> None:
        options = {"clusters": parameters.number("clusters", 0) or None, "column": text("column").strip() or None}
        _start(Task.CLUSTER, _in_own_folders(_uploads("documents")), abi=flag("abi"), **options)

    return _start_and_redirect(start, page=_TASK_PAGES[Task.CLUSTER])


@blueprint.get("/<int:number>")
@needs(Role.READER)
def status(number: int) -> str:
    return render_template("parts/job.html", job=state().jobs.get(number))


@blueprint.post("/<int:number>/cancel")
@needs(Role.CURATOR)
def cancel(number: int) -> ResponseReturnValue:
    job = state().jobs.get(number)
    page = _TASK_PAGES.get(job.task, "overview.page")
    return _start_and_redirect(lambda: state().jobs.cancel(job, current_user.name), page=page)


@blueprint.post("/<int:number>/answer")
@needs(Role.CURATOR)
def answer(number: int) -> ResponseReturnValue:
    job, given = state().jobs.get(number), choice("answer", JobAnswer) or JobAnswer.CANCEL

    if job.task is Task.IMPORT and given is not JobAnswer.CANCEL and not may(Role.ADMIN):
        abort(403, "Only an admin can import an ontology.")

    def resume() -> None:
        if given is not JobAnswer.CANCEL and given not in job.ending.get("answers", ()):
            raise InputError(f"“{given}” is no answer to that question.")
        state().jobs.answer(job, current_user.name, given)

    return _start_and_redirect(resume, page=_TASK_PAGES.get(job.task, "overview.page"))


@blueprint.get("/<int:number>/file")
@needs(Role.READER)
def download(number: int) -> Response:
    job = state().jobs.get(number)
    if job.read("report"):
        return send_file(job.folder / "report.json", as_attachment=True, download_name="check.json")
    if table := job.read("result").get("table"):
        return send_file(job.folder / table, "application/octet-stream", as_attachment=True)
    if not (name := job.read("download").get("name")):
        raise NotFoundError("That job has written no file.")
    return send_file(job.files / name, "application/octet-stream", as_attachment=True)


def _start_and_redirect(
    start: Callable[[], dict[str, Any] | None], section: str | None = None, page: str = "overview.page"
) -> ResponseReturnValue:
    """`start` may give parameters for the page that follows."""
    try:
        return redirect(url_for(page, _anchor=section, **start() or {}), 303)
    except OntograftError as error:
        flash(error.worded(PAGES), "problem")
        return redirect(url_for(page), 303)


def _start(task: Task, files: dict[str, FileStorage], **options: object) -> Job:
    def save(folder: Path) -> None:
        for name, file in files.items():
            (folder / name).parent.mkdir(exist_ok=True)
            file.save(folder / name)

    if task is not Task.IMPORT and not workspace().revision:
        raise InputError("Upload an ontology first.")
    encoding = checked_encoding(text("encoding").strip())
    return state().jobs.start(task, current_user.name, save, encoding=encoding, **options)


def _in_own_folders(uploads: list[FileStorage]) -> dict[str, FileStorage]:
    """A folder for each, since two papers may have one name. A path used twice would pass for a changed file."""
    return {f"{number:05}-{secrets.token_hex(4)}/{_name(file)}": file for number, file in enumerate(uploads)}


def _uploads(field: str, needed: str = "") -> list[FileStorage]:
    files = [file for file in request.files.getlist(field) if file.filename]
    if needed and not files:
        raise InputError(f"Choose {needed}.")
    return files


def _name(file: FileStorage) -> str:
    """Its own, in any script, since evidence cites it. Only what would make it a path is dropped."""
    name = re.sub(r"[\x00-\x1f\x7f]", "", re.split(r"[/\\]", file.filename or "")[-1]).strip()
    if not name.strip("."):
        raise InputError(f"“{file.filename}” is no name of a file.")
    ending = "".join(Path(name).suffixes[-2:])[-20:]
    start = name.removesuffix(ending).encode()[:_MOST_NAME_BYTES]  # file systems take little more
    return start.decode(errors="ignore") + ending
