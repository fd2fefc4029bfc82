# The final ranking of Govaichelvan et al. (doi:10.1371/journal.pone.0360052), by their tuned forest, without the study.
# These repeats and trees make it as steady between seeds as their 1,000 forests.
expression:
  test_corrected_counts: true
  extended_features: false
  summarise: false
  keep_uncorrected_genes: true
interactions:
  text_mining: true
learning:
  model: forest
  setting: {n_estimators: 256, max_depth: 20, min_samples_split: 10}
  features: [genomic, interactions, expression, coexpression]
  background: labelled
  balancing: dataset_6
  repeats: 200
