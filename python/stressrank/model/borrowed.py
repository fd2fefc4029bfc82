"""The model for a stress with too few known genes to learn from. Its weights come from the reference species."""

import numpy as np

from stressrank.core.evidence import Genes
from stressrank.core.labels import POSITIVE
from stressrank.model.blend import Blend
from stressrank.model.encoding import Encoding
from stressrank.model.members.known_relatives import KnownRelatives
from stressrank.model.members.member import Member
from stressrank.model.members.prior import FromReferences, LikeOrthologues, Responds
from stressrank.model.tree_table import TREE_COMPONENTS
from stressrank.model.votes import Votes

# The log odds added for having just the domains, or just the protein, of a known gene.
_FOR_KNOWN_RELATIVE = 1.0


def borrowed_blend(genes: Genes, classes: np.ndarray) -> Blend:
    """No gene's own label reaches its score, so one blend serves all the genes."""
    encoding = Encoding.of(genes.evidence)
    members: list[Member] = [
        *FromReferences.of(genes.evidence, genes.stress),
        *LikeOrthologues.of(genes.evidence, genes.stress),
        *Responds.of(genes.evidence, genes.stress),
    ]
    slopes = [1.0] * len(members)
    if POSITIVE in classes:
        members.append(KnownRelatives.of(genes[classes == POSITIVE], encoding))
        slopes.append(_FOR_KNOWN_RELATIVE)
    return Blend(
        encoding=encoding,
        votes=Votes.of(genes, classes),
        tree_components=TREE_COMPONENTS,
        members=members,
        slopes=np.array(slopes),
        intercept=0.0,
        # Nothing says from which score a gene is a yes.
        threshold=None,
    )
