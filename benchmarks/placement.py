"""`evaluate` on public ontologies: hidden parents, wholes, associations and synonyms, and the run from documents."""

from workspaces import documents_for, fresh, parser

from learners.evaluation.report import PARTS, EvaluationReport
from learners.ml.encoder import Encoder
from learners.pipeline import Pipeline


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--ontologies", nargs="+", default=["po", "hpo", "stw"])
    options.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    options.add_argument("--development", action="store_true", help="hide from the half that settings are chosen on")
    options.add_argument("--encoder", help="in place of the default")
    given = options.parse_args()
    for name in given.ontologies:
        with fresh(name, given.data, given.keep) as workspace:
            pipeline = Pipeline.of(workspace)
            if given.encoder:
                pipeline.encoder = Encoder(given.encoder, workspace.cache)
            if "documents" in given.parts:
                pipeline.parse(workspace.library.add_documents(documents_for(name, given.data)).digests)
            report = EvaluationReport.of(pipeline, given.seeds, given.parts, development=given.development)
            print(f"== {name}, means of {given.seeds} seeds", *report.lines(), sep="\n", flush=True)


if __name__ == "__main__":
    main()
