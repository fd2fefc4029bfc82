"""A ranking within each region."""

import pandas as pd


def rank_within(regions: pd.DataFrame, ranking: pd.DataFrame) -> pd.DataFrame:
    """From rows of region and gene_id. The regions keep their order."""
    table = regions.drop_duplicates().merge(ranking, on="gene_id")
    table = table.assign(order=pd.factorize(table["region"])[0]).sort_values(["order", "rank"]).drop(columns="order")
    by_region = table.groupby("region")["rank"]
    place = table.columns.get_loc("rank")
    table.insert(place, "rank_in_region", by_region.cumcount() + 1)
    table.insert(place + 1, "genes_in_region", by_region.transform("size"))
    return table
