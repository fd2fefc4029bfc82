"""A library's strandedness, from the share of its stranded counts that lie on their genes' own strand."""


def strandedness_of(forward_share: float) -> str:
    if forward_share >= 0.8:
        return "forward"
    if forward_share <= 0.2:
        return "reverse"
    return "unstranded"


def infer_strandedness(forward_share: float) -> str | None:
    """None where the share is neither clearly stranded nor near a half."""
    strandedness = strandedness_of(forward_share)
    return None if strandedness == "unstranded" and not 0.4 <= forward_share <= 0.6 else strandedness
