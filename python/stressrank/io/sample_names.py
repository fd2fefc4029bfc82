"""Which sample a column or a file belongs to, when a tool has added to the sample's name."""

import re
from collections.abc import Iterator, Mapping

from stressrank.io.layout import heading_key

_TOOLS_WORDS = (
    "aligned|sortedbycoord|totranscriptome|readspergene|accepted_hits|out|tab|bam|sam|cram|sorted|sort|markdup|dedup"
    "|rmdup|trimmed|clean|htseq|featurecounts|hisat2?|star|salmon|kallisto|rsem|quant|sf|abundance|genes?|isoforms"
    "|results|expected|read_?counts?|counts?|raw|txt|tsv|csv|xlsx|gz"
    # Illumina's sample and lane
    r"|s\d+_l00\d(?:_r1_001)?"
)
# STAR adds its endings with no separator.
_ENDING = re.compile(rf"(?:(?:^|_)(?:{_TOOLS_WORDS})|aligned|readspergene)$")
# R puts an X before a digit, and GEO its accession before a file.
_BEGINNING = re.compile(rf"^(?:(?:{_TOOLS_WORDS}|gsm\d+)_|x(?=\d))")


class SampleNames:
    def __init__(self, sample_of: Mapping[str, str]) -> None:
        """`sample_of` has the samples' own names, and those of their runs."""
        self.exact = dict(sample_of)
        self._by_key = {_key(name): name for name in sample_of}

    def name_in(self, text: str) -> str | None:
        """The sample or run that a heading or path names. A path's folder speaks if its file name does not."""
        if text in self.exact:
            return text
        for part in [text, *reversed(re.split(r"[/\\]", text)[-2:])]:
            for key in _without_tools_words(_key(part)):
                if key in self._by_key:
                    return self._by_key[key]
        return None


def _key(name: str) -> str:
    """R turns every sign into a dot, so a plus is told from a minus only by the exact name."""
    return re.sub(r"[\W_]+", "_", heading_key(name.replace("+", "plus"))).strip("_")


def _without_tools_words(key: str) -> Iterator[str]:
    """Only words that are known are cut, so that `c1_2` and `c1_FPKM` are never taken for `c1`."""
    while key:
        bare = key
        while bare:
            yield bare
            bare = shorter if (shorter := _BEGINNING.sub("", bare)) != bare else ""
        key = shorter.rstrip("_") if (shorter := _ENDING.sub("", key)) != key else ""
