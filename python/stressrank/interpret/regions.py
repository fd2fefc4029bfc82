"""A ranking within each region."""

import pandas as pd


def rank_within(regions: pd.DataFrame, ranking: pd.DataFrame) -> pd.DataFrame:
    """From rows of region and gene_id, which may have the gene's position and the peak's. Regions keep their order."""
    regions = regions.drop_duplicates(["region", "gene_id"])
    table = regions[["region", "gene_id"]].merge(ranking, on="gene_id")
    table = table.assign(order=pd.factorize(table["region"])[0]).sort_values(["order", "rank"]).drop(columns="order")
    by_region = table.groupby("region")["rank"]
    place = table.columns.get_loc("rank")
    table.insert(place, "rank_in_region", by_region.cumcount() + 1)
    table.insert(place + 1, "genes_in_region", by_region.transform("size"))

    # If just one of a region's genes is the cause, the chance for each goes with its odds.
    odds = table["score"] / (1 - table["score"]).clip(lower=1e-6) + 1e-12
    table["share_of_region"] = (odds / odds.groupby(table["region"]).transform("sum")).round(4)
    if "peak" in regions:
        outside = pd.concat([regions["start"] - regions["peak"], regions["peak"] - regions["end"]], axis=1).max(axis=1)
        regions = regions.assign(distance_to_peak=outside.clip(lower=0).astype("Int64"))
    return table.merge(regions, on=["region", "gene_id"], how="left")
