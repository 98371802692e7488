"""One made-up paper in several formats."""

from io import BytesIO

import openpyxl

TITLE = "Pugs of the world"
ABSTRACT = "The pug is a small dog with a short muzzle and a curled tail."
BODY = "Breeders in many countries keep them indoors, since they overheat on warm days and snore through most nights."

PUBMED_RECORD = f"""<PubmedArticle><MedlineCitation><PMID>12</PMID><Article><ArticleTitle>{TITLE}.</ArticleTitle>
<Abstract><AbstractText>{ABSTRACT}</AbstractText></Abstract></Article></MedlineCitation>
<PubmedData><ArticleIdList><ArticleId IdType="doi">10.1000/PUG</ArticleId></ArticleIdList></PubmedData>
</PubmedArticle>"""
PUBMED = f"<PubmedArticleSet>{PUBMED_RECORD}</PubmedArticleSet>"
FULL_TEXT = f"# {TITLE}\n\ndoi:10.1000/pug\n\n{ABSTRACT}\n\n{BODY}\n"
WEB_PAGE = f'<meta name="citation_doi" content="10.1000/pug"><h1>{TITLE}</h1><p>{ABSTRACT}<p>{BODY}<p>Share'


def workbook(rows):
    book, saved = openpyxl.Workbook(), BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(saved)
    return saved.getvalue()
