# The study of MLAS (Horticulturae 11(1):44). docs/papers.md compares the results.
labels:
  single_stress: true
  max_identity: 0.8
learning:
  model: svm
  features: [CKSAAP]
  background: labelled
  select_features: true
  tune: true
  repeats: 1
  grids:
    forest: {n_estimators: [100, 300], max_depth: [10, 30], min_samples_split: [2, 10]}
    xgboost: {n_estimators: [25, 50, 100], learning_rate: 0.1, max_depth: 4, subsample: 1.0, reg_lambda: 1}
    gradient_boosting: {n_estimators: [100, 200], max_depth: 4}
    bagging: {n_estimators: [5, 10]}
study:
  test_share: 0.3
  screening:
    models: &six [svm, xgboost, forest, gradient_boosting, adaboost, bagging]
    descriptors: [AAC, DPC, TPC, CKSAAP, DDE, CTD]
  selection:
    models: *six
    feature_sets: [[CKSAAP], [DDE], [CKSAAP, DDE]]
    candidates: 15
