"""The SPARQL 1.1 Service Description."""

from pyoxigraph import NamedNode, RdfFormat, parse, serialize

from kg.sparql.endpoint import GraphView

_PREFIXES = {
    "sd": "http://www.w3.org/ns/sparql-service-description#",
    "format": "http://www.w3.org/ns/formats/",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "void": "http://rdfs.org/ns/void#",
    "ontograft": "urn:ontograft:",
}
_FORMATS = [f"SPARQL_Results_{name}" for name in ("JSON", "XML", "CSV", "TSV")]
_FORMATS += ["Turtle", "N-Triples", "RDF_XML", "JSON-LD"]


def describe(graphs: GraphView, url: str, media_type: str, outside_el: int | None) -> bytes:
    """`outside_el` is given for the reasoned view."""
    service, revision = NamedNode(url), graphs.snapshot.revision
    about = [
        f"a sd:Service ; sd:endpoint {service} ; ontograft:revision {revision}",
        "sd:resultFormat " + ", ".join(f"format:{name}" for name in _FORMATS),
        "sd:supportedLanguage sd:SPARQL11Query" + ", sd:SPARQL11Update" * (outside_el is None),
        *["sd:feature sd:BasicFederatedQuery"] * bool(graphs.context.remote_hosts),
    ]
    if outside_el is None:
        about.append('rdfs:comment "The ontology as it is stated, with its imports."@en')
    else:
        remark = f"Axioms outside EL, of which only a part is used: {outside_el:,}."
        about.append(f'rdfs:comment "The ontology, and what follows about its classes in OWL 2 EL. {remark}"@en')
        about.append(f"ontograft:axiomsOutsideEL {outside_el}")
    default = NamedNode(graphs.context.name) if graphs.context.name else "_:default"
    named = (f"sd:namedGraph [ a sd:NamedGraph ; sd:name {name} ]" for name in graphs.store.named_graphs())
    about.append(f"sd:defaultDataset [ a sd:Dataset ; sd:defaultGraph {default} ; {' ; '.join(named)} ]")
    turtle = "".join(f"@prefix {prefix}: <{iri}> ." for prefix, iri in _PREFIXES.items())
    turtle += f"{service} {' ; '.join(about)} . {default} a sd:Graph ; void:dataDump <{url}/data?default> ."
    triples = parse(turtle, RdfFormat.TURTLE)
    return serialize(triples, None, RdfFormat.from_media_type(media_type), prefixes=_PREFIXES) or b""
