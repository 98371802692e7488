"""English cue words, by their role in stating a relation. None belongs to one field."""

# They say which, how much or how sure, and not what kind: "a significant increase", "severe weather".
_QUALIFIERS = frozenset(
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
# An underscore joins the words of one expression. Each expression has one role.
_ROLES = {
    "A": "a an any",
    "THE": "the its their his her our this these those each every both all some one another",
    "NUM": "two three four five six seven eight nine ten eleven twelve twenty thirty forty fifty hundred",
    "IS": "is remains represents constitutes has_been has_become",
    "ARE": "are remain represent have_been",
    "WAS": "was were became had_been",
    "BE": "be been being",
    "DEEMED": "classified_as classed_as categorized_as categorised_as regarded_as considered considered_as defined_as "
    "considered_to_be recognized_as recognised_as known_to_be",
    "MEANS": "refers_to denotes",
    "KINDOF": "kind_of type_of form_of sort_of variety_of subtype_of subclass_of special_case_of style_of breed_of "
    "species_of variant_of example_of version_of instance_of genre_of",
    "KINDSOF": "kinds_of types_of forms_of sorts_of varieties_of subtypes_of examples_of classes_of categories_of",
    "CLASSOF": "class_of group_of family_of category_of",
    "AMONG": "one_of among",
    "BELONGS": "belongs_to belong_to belonging_to",
    "SUCHAS": "such_as e.g. e.g eg for_example for_instance namely exemplified_by",
    "ESPECIALLY": "especially particularly notably in_particular most_notably",
    "MAINLY": "mainly mostly chiefly primarily predominantly",
    "INCLUDING": "including",
    "INCLUDE": "include",
    "INCLUDED": "included",
    "INCLUDES": "includes",
    "LIKE": "like",
    "SUCH": "such",
    "AS": "as",
    "OTHER": "other",
    "PARTOF": "part_of parts_of component_of components_of constituent_of constituents_of ingredient_of "
    "ingredients_of ingredient_in subdivision_of subunit_of section_of region_of portion_of segment_of element_of",
    "FORMS": "forms form",
    "MAKEUP": "make_up makes_up constitute built_into integrated_into incorporated_into incorporated_in contained_in "
    "embedded_in",
    "CONSISTS": "consists_of consist_of consisting_of consists_mainly_of consist_mainly_of comprises comprise "
    "comprising composed_of comprised_of made_up_of made_of built_of formed_by formed_of has_as_parts has_as_part",
    "DIVIDED": "divided_into subdivided_into",
    "CONSISTED": "consisted_of comprised contained",
    "CONTAINS": "contains contain incorporates equipped_with fitted_with",
    "CONTAINING": "containing",
    "HAS": "has have",
    "HAD": "had",
    "CAUSES": "causes cause leads_to lead_to results_in result_in induces induce triggers trigger provokes "
    "gives_rise_to give_rise_to contributes_to contribute_to predisposes_to predispose_to responsible_for "
    "increases_the_risk_of increase_the_risk_of raises_the_risk_of leading_to resulting_in causing brings_about",
    "CAUSED": "caused led_to resulted_in induced triggered gave_rise_to contributed_to",
    "PRODUCES": "produces produce produced promotes promote",
    "CAUSEOF": "cause_of causes_of risk_factor_for risk_factors_for trigger_of",
    "DUETO": "caused_by due_to results_from result_from resulted_from resulting_from secondary_to induced_by "
    "triggered_by arising_from arises_from arise_from attributed_to attributable_to produced_by stems_from",
    "EFFECTOF": "result_of consequence_of consequences_of complication_of complications_of symptom_of symptoms_of "
    "sign_of manifestation_of manifestations_of side_effect_of",
    "LINKED": "associated_with linked_to linked_with correlated_with correlates_with correlate_with accompanied_by "
    "characterized_by characterised_by",
    "RELATED": "related_to",
    "LINK": "association_between link_between correlation_between association_of associations_between",
    "USED": "used_for used_in used_with",
    "CALLED": "called known_as termed referred_to_as named dubbed",
    "ALIAS": "also_called also_known_as also_termed also_named also_referred_to_as otherwise_known_as aka a.k.a. "
    "formerly_called formerly_known_as sometimes_called sometimes_termed commonly_called commonly_known_as "
    "often_called another_name_for synonym_of synonym_for synonymous_with stands_for short_for abbreviated_as "
    "abbreviated",
    "IE": "i.e. i.e ie",
    "NOT": "not no never neither nor none cannot n't non without unlike except excluding other_than rather_than "
    "instead_of unrelated fail fails failed myth wrongly falsely mistakenly erroneously mistaken rarely seldom "
    "hardly unlikely lack_of absence_of deny denies little_evidence",
    "MAYBE": "may might could would should possibly perhaps probably presumably apparently allegedly supposedly "
    "potentially possible putative likely seem seems seemed appear appears appeared suspected suspect_that "
    "thought_to believed_to believe hypothesize hypothesized hypothesise hypothesised hypothesis speculate speculated "
    "postulate postulated suggest suggests suggested suggesting whether if unless "
    "suppose assume assumed assuming unclear doubtful possibility claim_that",
    "AND": "and or as_well_as and/or",
    "BUT": "but whereas while although though because when since however then thus therefore so where",
    "WHICH": "which who",
    "THAT": "that",
    "OF": "of",
    "WITH": "with",
    "TO": "to",
    "IN": "in on at for from by into onto over under between within during after before through against about "
    "across upon via per near around along behind despite toward towards throughout using following",
    "THAN": "than versus vs compared_with compared_to similar_to",
    "WE": "we i it they he she there you",
    "DO": "do does did will must",
    # These change nothing in what is stated.
    "": "also often usually always sometimes still now already very quite rather well together can long "
    "well-known shown_to known_to found_to",
}
ROLES: dict[tuple[str, ...], str] = {
    **dict.fromkeys(((word,) for word in _QUALIFIERS), "Q"),
    **{tuple(words.split("_")): role for role, expressions in _ROLES.items() for words in expressions.split()},
}
# They make "is a …" a remark, and no classification.
PRAISE = frozenset(
    "safe effective useful valuable good excellent reliable promising attractive powerful feasible accurate "
    "independent viable reasonable acceptable suitable poor sensitive convenient ideal".split()
)
# Nouns that name a thing's role, a quantity or a piece of research, and so are no kind of thing.
ROLE_NOUNS = frozenset(
    """
    absence addition adjunct advantage aim alternative amount analysis answer approach aspect association basis case
    cause challenge change choice combination comparison concern conclusion consequence control criterion decrease
    degree design determinant development difference effect evidence example extension fact factor feature finding
    function goal group history idea impact improvement incidence increase index indication indicator issue key lack
    level loss mainstay majority marker matter mean measure method need note number objective occurrence option outcome
    paper participant point population predictor prerequisite presence prevalence problem proportion purpose question
    range rate reason reduction report requirement respondent result review risk role sample series set setting source
    step study subject substitute survey tool total trial update use value way work
    """.split()
)
