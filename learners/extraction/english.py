"""English words that tell a term from a passing description. None belongs to one field."""

# They say which, how much or how sure, and not what kind: "a significant increase", "severe weather".
QUALIFIERS = frozenset(
    """
    absent accurate actual additional adequate advanced apparent appropriate associated automated automatic available
    average bad basic best better big certain characteristic cheap classic clear coexistent coexisting common comparable
    complete concomitant concurrent confirmed considerable continued conventional corresponding current definite
    detectable different documented dramatic early easy efficient entire equal established excellent excessive existing
    extensive extreme few final first following fourth frequent further good great greater greatest higher highest
    important improved increasing individual initial known larger largest last late later least less likely little main
    major many marked maximal maximum mean median mild minimal minimum minor moderate modern modest more most much
    multiple new next normal novel numerous observed obvious occasional old older ongoing only original other overall
    overt own particular persistent poor possible potential preexisting present presumed previous prior probable
    profound prolonged proposed proven rapid rare real recent related relative remaining repeated residual respective
    resultant resulting routine same second selected serious several severe significant similar simple single slight
    smaller specific standard subsequent substantial successful such sufficient suspected third true typical
    uncomplicated underlying unexplained unknown untreated unusual useful usual variable various whole worse worsening
    young younger
    """.split()
)
# They begin terms, such as "small intestine", and far more often passing descriptions.
PLAIN_ADJECTIVES = frozenset(
    """
    broad cold dark deep dry fast fine full gentle hard heavy high hot large light long loud low narrow quiet rich short
    slow small soft solid strong thick thin tiny warm weak wide
    """.split()
)
# Nouns that frame a statement. A phrase that ends in one names no concept.
VAGUE_NOUNS = frozenset(
    """
    accuracy al amount approach aspect case cause change component day degree difference effect evidence example fact
    factor feature finding form group hour increase kind lot majority member method minute month number one outcome part
    people percent performance period person portion presence problem process reason report result role series sort
    study subject technique term thing time type use value variety way week year
    """.split()
)
# Without a tagger, these would pass for parts of terms.
CUE_WORDS = frozenset("associated called comprises consists contains including known related".split())
DAYS = frozenset(("today", "tomorrow", "tonight", "yesterday"))  # tagged as nouns, and part of no term
