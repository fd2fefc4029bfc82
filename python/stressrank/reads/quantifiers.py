"""Which tool turns reads into counts."""

KALLISTO = "kallisto"
HISAT2 = "hisat2"


def choose_quantifier(asked: str | None, needs_alignments: bool) -> str:
    """kallisto is faster and errs less, but makes no alignments and takes reads as they are."""
    return asked or (HISAT2 if needs_alignments else KALLISTO)
