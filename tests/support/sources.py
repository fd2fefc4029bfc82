"""The sources' layers, built from files as `stressrank layer` builds them."""

from stressrank.io.findings import Findings
from stressrank.sources.expression.source import Expression
from stressrank.sources.gene_tables import GeneTables
from stressrank.sources.interactions import Interactions
from stressrank.sources.terms import Terms


def genomic_layer(paths, dropped, genes):
    return GeneTables(paths, dropped).layer(genes, Findings())


def terms_layer(paths, genes):
    return Terms(paths).layer(genes, Findings())


def interactions_layer(path, aliases, genes, text_mining=False, findings=None):
    return Interactions(path, aliases, text_mining).layer(genes, findings or Findings())


def expression_layer(paths, genes, extended):
    return Expression(paths, extended_features=extended).layer(genes, Findings())
