"""The jobs that define classes, classify and cluster."""

from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from consumers.classification.batch import Batch
from consumers.classification.clustering import cluster
from consumers.classification.defining import define_scheme, scheme_in
from consumers.classification.results import table_of_answers, table_of_clusters
from consumers.classification.service import Classifier
from kg.exporting.sheets import write_sheet
from kg.progress import Progress
from kg.tables.table import Row
from kg.workspace import Workspace
from web.jobs.job import Job, Task
from web.jobs.questions import replacing_if_confirmed

_SHOWN = 100  # documents on the page. The table has them all.
_SHOWN_OF_A_CLUSTER = 8


class ClassificationJob:
    """Runs a job that defines classes, classifies or clusters, and returns a sentence on what it did."""

    def __init__(self, workspace: Workspace, job: Job, progress: Progress, end_reading: Callable[[], object]) -> None:
        self._classifier = Classifier(workspace, progress)
        self._job, self._options = job, job.request["options"]
        self._uploads = job.uploads
        self._end_reading = end_reading
        self._until_done = ExitStack()

    def run(self) -> str:
        tasks = {Task.DEFINE: self._define, Task.CLASSIFY: self._classify, Task.CLUSTER: self._cluster}
        with self._until_done:
            return tasks[self._job.task]()

    def _define(self) -> str:
        options = self._options
        columns = options["column"], options["label_column"]
        scheme = scheme_in(
            self._uploads[0], self._classifier, *columns, are_rules=options["are_rules"], encoding=options["encoding"]
        )
        self._end_reading()
        scheme = replace(scheme, name=options["name"] or scheme.name)
        return str(define_scheme(self._classifier, scheme, overwrite=bool(self._job.answer)))

    def _classify(self) -> str:
        scheme = self._classifier.scheme(self._options["scheme"])
        answers = self._classifier.classify(self._batch(), scheme)
        counts = Counter(one["class"] for one in answers).most_common()
        self._keep(
            "classes.csv", table_of_answers(answers), counts=counts, answers=answers[:_SHOWN], total=len(answers)
        )
        return f"Documents classified by “{scheme.name}”: {len(answers):,}."

    def _cluster(self) -> str:
        batch = self._batch()
        found = cluster(self._classifier.workspace, batch, self._options["clusters"], merge=self._options["abi"])
        shown = [
            {**one, "documents": one["documents"][:_SHOWN_OF_A_CLUSTER], "size": len(one["documents"])}
            for one in found["clusters"]
        ]
        rest = {"unassigned": len(found["unassigned"]), "merged": found["merged"]}
        self._keep("clusters.csv", table_of_clusters(found), clusters=shown, **rest)
        return f"Documents: {len(batch.texts):,}. Clusters: {len(shown)}."

    def _batch(self) -> Batch:
        workspace, options = self._classifier.workspace, self._options
        with replacing_if_confirmed(self._uploads, workspace, self._job, self._classifier.progress):
            texts = self._classifier.documents(self._uploads, options["column"], options["encoding"])
            self._end_reading()
        self._until_done.enter_context(workspace.documents.in_use())  # the result quotes them
        return self._classifier.batch(texts)

    def _keep(self, name: str, rows: list[Row], **shown: object) -> None:
        (self._job.folder / name).write_bytes(write_sheet(rows, Path(name), default=",").data)
        self._job.write("result", table=name, **shown)
