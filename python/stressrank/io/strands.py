"""A library's strandedness, from the share of its stranded counts that lie on their genes' own strand."""


def strandedness_of(forward_share: float) -> str:
    if forward_share >= 0.8:
        return "forward"
    if forward_share <= 0.2:
        return "reverse"
    return "unstranded"
