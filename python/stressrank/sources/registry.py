"""Every source of evidence."""

from stressrank.sources.coexpression.source import Coexpression
from stressrank.sources.expression.source import Expression
from stressrank.sources.gene_tables import GeneTables
from stressrank.sources.interactions import Interactions
from stressrank.sources.proteins.embeddings import Embeddings
from stressrank.sources.proteins.source import Proteins
from stressrank.sources.references.source import References
from stressrank.sources.source import Source
from stressrank.sources.terms import Terms

SOURCES: list[type[Source]] = [
    Expression,
    Coexpression,
    GeneTables,
    Interactions,
    Terms,
    Proteins,
    Embeddings,
    References,
]
