"""What a project's own test run asks of its ontology."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class ProjectChecks:
    """As they lay beside the file when it was imported."""

    queries: dict[str, str] = field(default_factory=dict)  # by name. Each row of a result is a violation.
    report_errors: list[str] | None = None  # the rules that its profile for ROBOT's report makes errors, if it has one
    absent: list[str] = field(default_factory=list)  # the queries that it names, and that are not there

    def __bool__(self) -> bool:
        return bool(self.queries) or self.report_errors is not None
