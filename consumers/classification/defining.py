"""Schemes from users' files, and what is said of them."""

from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from consumers.classification.examples import read_examples
from consumers.classification.models import ModelKind
from consumers.classification.rule_tables import read_rules
from consumers.classification.service import Classifier
from kg.documents.document import Document
from kg.errors import Hint, WouldReplaceError
from kg.storage.journal.schemes import Scheme


@dataclass(frozen=True)
class SchemeSummary:
    """What a user is told about a stored classification scheme."""

    name: str
    classes: list[str]
    rules: int
    examples: int
    model: str | None
    accuracy: float | None = None  # by cross-validation, known just after training

    @classmethod
    def of(cls, scheme: Scheme) -> "SchemeSummary":
        return cls(scheme.name, scheme.labels, len(scheme.rules), len(scheme.examples), scheme.model or None)

    def __str__(self) -> str:
        basis = f"Examples: {self.examples:,}. Model: {self.model}." if self.examples else f"Rules: {self.rules:,}."
        accuracy = "" if self.accuracy is None else f" Right in cross-validation: {self.accuracy:.0%}."
        return f"“{self.name}” has the classes {', '.join(self.classes)}. {basis}{accuracy}"


def scheme_in(
    path: Path,
    classifier: Classifier,
    text_column: str | None = None,
    label_column: str | None = None,
    *,
    are_rules: bool,
    encoding: str | None = None,
) -> Scheme:
    name = path.resolve().name.partition(".")[0] or "classes"
    if are_rules:
        return Scheme(name, rules=read_rules(path, classifier.workspace.concepts, classifier.progress, encoding))
    return Scheme(
        name, ModelKind.COMBINED, examples=read_examples(path, text_column, label_column, classifier.progress, encoding)
    )


def define_scheme(classifier: Classifier, scheme: Scheme, *, overwrite: bool) -> SchemeSummary:
    """A stored rule or example may exist nowhere else, so none is dropped but on request."""
    stored = classifier.workspace.schemes
    known = next((stored.get(name) for name in stored.names() if name.lower() == scheme.name.strip().lower()), None)
    lost = len(_contents(known) - _contents(scheme)) if known else 0
    if known and lost and not overwrite:
        raise WouldReplaceError(
            f"“{known.name}” has {'examples' if known.examples else 'rules'} that this would remove: {lost:,}.",
            hint=Hint.REPLACE_SCHEME,
        )
    loses_examples = known and known.examples and lost
    with classifier.workspace.documents.clearing_classification() if loses_examples else nullcontext():
        return replace(SchemeSummary.of(scheme), accuracy=classifier.define(scheme))


def _contents(scheme: Scheme) -> set[tuple[str, ...]]:
    """An example is the same in another file or row."""
    rules = {(rule.label.casefold(), rule.concept, rule.levels) for rule in scheme.rules}
    return rules | {(one.label.casefold(), Document("", one.text).digest) for one in scheme.examples}
