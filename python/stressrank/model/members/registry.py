"""The members of the default model."""

from stressrank.model.members.booster import Booster
from stressrank.model.members.closeness import Closeness
from stressrank.model.members.forest import Forest
from stressrank.model.members.homologue_vote import HomologueVote
from stressrank.model.members.kernel import KernelRidge
from stressrank.model.members.known_relatives import KnownRelatives
from stressrank.model.members.member import Member
from stressrank.model.members.prior import FromReferences, LikeOrthologues, Responds, WhichStress

MEMBERS: list[type[Member]] = [
    KernelRidge,
    Forest,
    Booster,
    Closeness,
    HomologueVote,
    FromReferences,
    WhichStress,
    LikeOrthologues,
    Responds,
    KnownRelatives,
]
