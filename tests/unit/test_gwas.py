import numpy as np
import pandas as pd
import pytest

import stressrank
from stressrank.errors import InputError
from stressrank.io.gwas import read_peaks
from support.peers import read
from support.pipeline import quick_protocol

# Bonferroni's threshold for these 100 is 5e-4.
MARKERS = [(f"m{n}", 1 + n // 50, 10_000 * (1 + n % 50), 0.5) for n in range(100)]
for place, p in {10: 1e-9, 11: 1e-5, 12: 0.01, 40: 1e-3, 60: 4e-4}.items():
    MARKERS[place] = (*MARKERS[place][:3], p)
LAYOUTS = {
    "GAPIT": ("SNP,Chr,Pos,P.value,MAF,nobs,H.B.P.Value,Effect", "{0},{1},{2},{3},0.2,300,1,0.1"),
    "GAPIT 2": ('"SNP","Chromosome","Position ","P.value","FDR_Adjusted_P-values"', '"{0}",{1},{2},{3},1'),
    "TASSEL": (
        "Trait\tMarker\tChr\tPos\tdf\tF\tp\tadd_p\nyield\tNone\t\t\t0\tNaN\tNaN\tNaN",
        "yield\t{0}\t{1}\t{2}\t1\t3\t{3}\t1",
    ),
    "PLINK": (
        " CHR   SNP         BP   A1       TEST    NMISS       BETA         STAT            P ",
        "   {1}  {0}    {2}    A        ADD      300    0.1    1.5   {3} \n"
        "   {1}  {0}    {2}    A       COV1      300    0.1    1.5   1e-30 ",
    ),
    "PLINK 2": ("#CHROM\tPOS\tID\tREF\tALT\tTEST\tOBS_CT\tP\tERRCODE", "{1}\t{2}\t{0}\tA\tC\tADD\t300\t{3}\t."),
    "GEMMA": ("chr\trs\tps\tn_miss\tallele1\tallele0\taf\tbeta\tp_wald", "{1}\t{0}\t{2}\t0\tA\tC\t0.2\t0.1\t{3:e}"),
}


def results(tool):
    header, row = LAYOUTS[tool]
    return "\n".join([header, *(row.format(*marker) for marker in MARKERS)]) + "\n"


@pytest.mark.parametrize("tool", LAYOUTS)
def test_every_tools_results_give_the_same_peaks(write, tool):
    peaks = read_peaks(write(results(tool), "gwas.txt"), 20_000, None)
    assert peaks.intervals[["region", "sequence", "start", "peak", "end"]].to_numpy().tolist() == [
        ["m10", "1", 90_000, 110_000, 140_000],
        ["m60", "2", 90_000, 110_000, 130_000],
    ]
    assert peaks.markers["p"].tolist() == [1e-9, 1e-5, 0.01, 4e-4]


def test_each_trait_has_its_own_peaks(write):
    text = results("TASSEL")
    peaks = read_peaks(write(text + text.split("\n", 2)[2].replace("yield", "height")), 0, 1e-8)
    assert sorted(peaks.intervals["region"]) == ["height m10", "yield m10"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("SNP,Chr,Pos,P.value\na,1,5,0.08\nb,1,9,0.5\n", "The best has p = 0.08. Set your own with --gwas_p"),
        ("SNP,Chr,Pos,P.value\na,1,5,7.2\n", "line 2: 7.2 is no p-value"),
        ("SNP,Chr,Pos,LOD\na,1,5,7.2\n", "needs a column 'p'"),
        ("SNP,Chr,Pos,P.value\na,1,5.25,0.001\n", "whole numbers"),
    ],
)
def test_unusable_results_are_refused_by_name(write, text, message):
    with pytest.raises(InputError, match=message):
        read_peaks(write(text, "gwas.csv"), 1000, None)


def test_genes_are_ranked_round_each_peak_from_a_table_of_positions(study, write, tmp_path):
    genes = read(study / "families.tsv").index
    starts = 1 + 2000 * (np.arange(600) % 300)
    positions = pd.DataFrame({"chrom": np.repeat(["chr01", "chr02"], 300), "start": starts, "end": starts + 999}, genes)
    result = stressrank.rank(
        labels=study / "labels.tsv",
        features=study / "features.tsv",
        gff=positions,
        gwas=write(results("GEMMA")),
        window=3000,
        protocol=quick_protocol(tmp_path),
    )
    table = result["drought"].regions.query("region == 'm60'")
    assert table.sort_values("start")["distance_to_peak"].tolist() == [3000, 1000, 1, 2001]
    assert table["gene_id"].isin(genes[353:357]).all() and table["rank"].is_monotonic_increasing
    assert table["share_of_region"].sum() == pytest.approx(1, abs=1e-3)
    report = result.save(tmp_path / "results")
    assert (report.parent / "figures/region_drought_m60.pdf").exists() and "of the region" in report.read_text()
