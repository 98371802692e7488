"""A process that holds HermiT in a Java virtual machine. It is killed when it takes too long.

Each line of its input is a question in JSON, and each line of its output the answer.
"""

import json
import os
import queue
import sys
import threading
from typing import Any

import jpype


class _Hermit:
    def __init__(self, jar: str) -> None:
        jpype.startJVM("-XX:+UseSerialGC", "-XX:MaxRAMPercentage=50", "-Xss64m", classpath=[jar], interrupt=True)
        self._owl = jpype.JPackage("org").semanticweb.owlapi
        self._hermit = jpype.JPackage("org").semanticweb.HermiT
        self._axioms: dict[int, Any] = {}
        self._reasoner: Any = None

    def learn(self, document: str) -> None:
        """Each axiom of the document has its number as its only annotation."""
        manager = self._owl.apibinding.OWLManager.createOWLOntologyManager()
        ontology = manager.createOntology()
        parser = jpype.JClass("org.coode.owlapi.functionalparser.OWLFunctionalSyntaxOWLParser")()
        parser.parse(self._owl.io.StringDocumentSource(document), ontology)
        for axiom in ontology.getAxioms():
            for note in axiom.getAnnotations():
                self._axioms[int(str(note.getValue().getLiteral()))] = axiom.getAxiomWithoutAnnotations()

    def assume(self, numbers: list[int]) -> bool:
        """Whether these axioms are consistent. The next questions are about them."""
        axioms = jpype.JClass("java.util.HashSet")([self._axioms[number] for number in numbers])
        settings = self._hermit.Configuration()
        settings.ignoreUnsupportedDatatypes = True  # such as xsd:date, whose values it then takes as unknown
        ontology = self._owl.apibinding.OWLManager.createOWLOntologyManager().createOntology(axioms)
        self._reasoner = self._hermit.Reasoner(settings, ontology)
        return bool(self._reasoner.isConsistent())

    def is_below(self, iris: list[str]) -> bool:
        factory = self._reasoner.getDataFactory()
        below, above = (factory.getOWLClass(self._owl.model.IRI.create(iri)) for iri in iris)
        if above.isOWLNothing():
            return not self._reasoner.isSatisfiable(below)
        return bool(self._reasoner.isEntailed(factory.getOWLSubClassOfAxiom(below, above)))

    def classes_of_a_member(self, iri: str) -> list[str] | None:
        """In some model. None if the class has no member in any."""
        model, engine, tableau = self._hermit.model, self._hermit.tableau, self._reasoner.getTableau()
        member, kind = model.Individual.createAnonymous("member"), model.AtomicConcept.create(iri)
        facts = jpype.JClass("java.util.HashSet")([model.Atom.create(kind, member)])
        (nodes := jpype.JClass("java.util.HashMap")()).put(member, None)
        task = engine.ReasoningTaskDescription.isConceptSatisfiable(kind)
        if not tableau.isSatisfiable(False, facts, None, None, None, nodes, task):
            return None
        table = tableau.getExtensionManager().getBinaryExtensionTable()
        labels, found = table.createRetrieval(jpype.JBoolean[:]([False, True]), engine.ExtensionTable.View.TOTAL), []
        labels.getBindingsBuffer()[1], row = nodes.get(member).getCanonicalNode(), labels.getTupleBuffer()
        labels.open()
        while not labels.afterLast():
            if isinstance(label := row[0], model.AtomicConcept):
                found.append(str(label.getIRI()))
            labels.next()
        return found


def _read(lines: "queue.Queue[str]") -> None:
    for line in sys.stdin:
        lines.put(line)
    os._exit(0)  # whoever asked has gone, perhaps in the middle of a long question


def main(jar: str) -> None:
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # Java's own output must not pass for an answer
    lines: queue.Queue[str] = queue.Queue()
    threading.Thread(target=_read, args=(lines,), daemon=True).start()
    hermit = None
    while True:
        method, argument = json.loads(lines.get())
        try:
            hermit = hermit or _Hermit(jar)
            answer = {"value": getattr(hermit, method)(argument)}
        except Exception as error:  # Java's exceptions and errors arrive as such
            answer = {"error": str(error)}
        print(json.dumps(answer), file=answers, flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
