# The evidence of Govaichelvan et al. (doi:10.1371/journal.pone.0360052), made as the paper made it.
reads:
  trimmer: trimmomatic
  fastqc: true
  sort_alignments: true
expression:
  test_corrected_counts: true
  extended_features: false
  keep_uncorrected_genes: true
interactions:
  text_mining: true
learning:
  model: forest
