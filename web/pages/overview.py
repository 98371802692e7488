"""The overview, and the report of the last check."""

from collections import defaultdict
from typing import Any

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from kg.exporting.export import FORMATS
from kg.reasoning.report import Check
from kg.storage.journal.accounts import Role
from web.access import OpenAccess, may, needs
from web.jobs.job import JobStage, Task
from web.jobs.runner import latest
from web.parameters import choice, number
from web.rendering import plots
from web.rendering.templating import require_ontology
from web.state import state, workspace

blueprint = Blueprint("overview", __name__)
_FINDINGS = 50
_FORMAT_NAMES = {
    "markdown": "The changes, as text for a pull request",
    "turtle": "Turtle",
    "rdfxml": "RDF/XML",
    "ntriples": "N-Triples",
    "nquads": "N-Quads",
    "trig": "TriG",
    "jsonld": "JSON-LD",
    "functional": "OWL functional syntax",
    "owlxml": "OWL/XML",
    "csv": "A term table, as CSV",
    "tsv": "A term table, as TSV",
    "xlsx": "A term table, for Excel",
    "robot": "The changes, as a ROBOT template",
    "sssom": "The mappings, as SSSOM",
    "tbx": "The names, as TBX",
    "names": "The names, for Excel",
}


@blueprint.get("/")
@needs(OpenAccess.VISITOR)
def page() -> str:
    if not may(Role.READER):
        return render_template("welcome.html")
    jobs, queue = state().jobs.all(), workspace().queue
    importing, max_upload = latest(jobs, Task.IMPORT), workspace().settings.limits.upload_bytes
    # The ontology cannot be read while an import holds it.
    if not workspace().revision or (importing and importing.stage is JobStage.RUNNING):
        return render_template("start.html", importing=importing, max_upload=max_upload)
    asked = next((job for job in jobs if job.id == number("download", 0)), None)
    histogram, checked = queue.histogram(plots.BANDS), latest(jobs, Task.CHECK, stage=JobStage.DONE)
    return render_template(
        "overview.html",
        importing=importing,
        learning=latest(jobs, Task.DOCUMENTS, Task.TERMS, Task.LEARN),
        exporting=asked if asked and asked.task is Task.EXPORT else latest(jobs, Task.EXPORT),
        learnable=workspace().library.has_files(),
        report=checked and checked.read("report"),
        pending=histogram.total(),
        queue_bars=plots.queue_bars(histogram),
        learner_bars=plots.learner_bars(queue.fates()),
        formats=[
            (name, _FORMAT_NAMES.get(name, name.upper()))
            for name in sorted(FORMATS, key=lambda name: name != "markdown")
        ],
        max_upload=max_upload,
    )


@blueprint.get("/check")
@needs(Role.READER)
def check() -> ResponseReturnValue:
    if elsewhere := require_ontology():
        return elsewhere
    jobs = state().jobs.all()
    done = latest(jobs, Task.CHECK, stage=JobStage.DONE)
    report = done.read("report") if done else {}
    findings: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for finding in report.get("findings", ()):
        findings[finding["check"]].append(finding)
    return render_template(
        "check.html",
        job=latest(jobs, Task.CHECK),
        done=done,
        report=report,
        findings=findings,
        opened=choice("open", Check),
        offset=number("offset", 0),
        size=_FINDINGS,
    )
