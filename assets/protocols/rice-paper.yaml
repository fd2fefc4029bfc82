# The study of Govaichelvan et al. (doi:10.1371/journal.pone.0360052). docs/papers.md compares the results.
reads:
  trimmer: trimmomatic
  fastqc: true
  sort_alignments: true
expression:
  test_corrected_counts: true
  extended_features: false
  summarise: false
  keep_uncorrected_genes: true
interactions:
  text_mining: true
learning:
  model: [forest, xgboost]
  features: [genomic, interactions, expression, coexpression]
  background: labelled
  balancing: dataset_6
  tune: true
  tune_by: [accuracy, f1, auroc]
  repeats: 10
study:
  seeds: 20
  test_share: 0.2
  comparison:
    models: [forest, xgboost, cnn, mlp, logistic, svm, neighbours, naive_bayes]
    balancing: [dataset_1, dataset_2, dataset_3, dataset_4, dataset_5, dataset_6]
  stability: [forest, xgboost, cnn, mlp]
  tuning: [forest, xgboost]
  importance: [forest, xgboost]
  ablation:
    models: [forest]
    also_without: [[expression, coexpression]]
  small_holdout: [forest]
  sensitivity: [forest]
  loss_curves: [cnn, mlp]
