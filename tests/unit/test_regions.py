import pandas as pd
import pytest

from stressrank.errors import InputError
from stressrank.interpret.regions import rank_within
from stressrank.io.ids import GeneIndex
from stressrank.io.regions import read_regions

INDEX = GeneIndex(["g1", "g2", "g3", "g4"])
EXONS = pd.DataFrame(
    [
        ("g1", "chr01", 100, 200),
        ("g1", "chr01", 900, 1000),
        ("g2", "chr01", 1001, 2000),
        ("g3", "chr01", 2001, 3000),
        ("g4", "chr02", 1500, 1600),
    ],
    columns=["gene", "sequence", "start", "end"],
)


def genes_of(path, exons=EXONS):
    return read_regions(path, INDEX, exons)[0].groupby("region", sort=False)["gene"].agg(list).to_dict()


@pytest.mark.parametrize(
    "text",
    [
        "track name=qtl\nchr01\t1000\t2000\tA\nchr02\t0\t1500\tB\n",
        "QTL;Chr;Start;End\r\nA;1;1001;2000\r\nB;2;1;1500\r\n",
        'name,region\nA,Chr1:1001-2000\nB,"chr2:1-1,500"\n',
        "//\rA\rg2\r//\rB\rG4\r",
        "//,\nA,\ng2,\n\n//,\nB,\ng4,\n",
        "region\tgene_id\nA\tg2\nB\tg4\n",
        "A,g2\nB,g4\n",
        "QTL,Chromosome,Start (bp),End (bp)\nA,1,1001,2000\nB,2,1,1500\n",
        "QTL;Chr;Start (Mb);End (Mb)\nA;1;0,001001;0,002\nB;2;0,000001;0,0015\n",
        "QTL,Chr,Interval (kb),Left marker\nA,1,1.001-2,RM1\nB,2,0.001 - 1.5,RM2\n",
        "QTL,Chr,Start,End,Gene\nA,1,1.001 kb,2 kb,g3\nB,2,1,1500,g1\n",
        "A chr1:1.001-2 kb\nB chr2:\uff11-\uff11\uff15\uff10\uff10\n",
        "QTL\tChr\tStart\tEnd\nA\t1\t1,001\t2,000\nB\t2\t1\t1,500\n",
        "id chr start end\nA 1 1001 2000\nB 2 1 1500\n",
    ],
)
def test_every_form_gives_the_same_regions(write, text):
    assert genes_of(write(text, "qtl.txt")) == {"A": [1], "B": [3]}


def test_qtls_that_share_a_name_are_never_pooled(write):
    found = genes_of(write("CHROM,qtl,start,end\n1,1,1001,2000\n1,2,2001,2500\n2,1,1,1500\n"))
    assert found == {"1 (1:1001-2000)": [1], "2": [2], "1 (2:1-1500)": [3]}


def test_a_list_of_genes_with_their_own_positions_stays_a_list(write):
    assert genes_of(write("region,gene_id,chr,start,end\nA,g1,1,100,1000\nA,g3,1,2001,3000\n")) == {"A": [0, 2]}


def test_typed_intervals_introns_and_plain_lists(write):
    assert genes_of(write("1:300-400,chr2:1-9999")) == {"1:300-400": [0], "chr2:1-9999": [3]}
    assert list(genes_of(write("1\t0\t200\tA\n2\t0\t1600\tchr2:1-1600\n"))) == ["A", "chr2:1-1600"]
    assert genes_of(write("g3\ng1\n", "my_qtl.txt"), None) == {"my_qtl": [2, 0]}


@pytest.mark.parametrize(
    ("text", "exons", "message"),
    [
        ("chr1:1-500", None, "need --gff"),
        ("chr1:1-500\nchr9:1-5", EXONS, "line 2: the annotation has no sequence 'chr9'"),
        ("chr1:500-1", EXONS, "ends before it starts"),
        ("chr1:1-500\nchr1 at 7 Mb", EXONS, "line 2: expected an interval"),
        ("QTL,Chr,Start (cM),End (cM)\nq,1,5,9\n", EXONS, "positions in cM"),
        ("SNP,Chr,Pos,P.value\nS1_500,1,500,1e-8\n", EXONS, "needs a window"),
        ("chr1:1-" + "9" * 400, EXONS, "whole numbers"),
        ("chr1:1.5-2.5", EXONS, "line 1"),
        ("chr\tstart\tend\n1\t1.5\t2.25\n", EXONS, "whole numbers of bases"),
        ("chr1:5000-6000", EXONS, "no gene lies in any"),
    ],
)
def test_unusable_regions_are_refused_by_name(write, text, exons, message):
    with pytest.raises(InputError, match=message):
        genes_of(write(text), exons)


def test_ranks_within_regions_follow_the_genomes():
    regions = pd.DataFrame({"region": list("ZZZA"), "gene_id": ["g1", "g3", "g1", "g1"]})
    table = rank_within(
        regions, pd.DataFrame({"gene_id": ["g3", "g2", "g1"], "rank": [1, 2, 3], "score": [0.5, 0.3, 0.2]})
    )
    assert table.to_numpy().tolist() == [
        ["Z", "g3", 1, 2, 1, 0.5, 0.8],
        ["Z", "g1", 2, 2, 3, 0.2, 0.2],
        ["A", "g1", 1, 1, 3, 0.2, 1],
    ]
