# The Python code that each stage's tasks are given, as files and folders under python/stressrank. With -resume, a
# change repeats only the stages that list what was changed, so the costly stages list as little as they can.
# A command also gets its own module in cli/. tests/unit/test_stages.py checks that each stage has all it imports.

every_stage: [errors.py, cli/task.py, cli/options.py]

tables_and_ids: &tables_and_ids
  - io/files.py
  - io/findings.py
  - io/gene_columns.py
  - io/id_map.py
  - io/id_systems.py
  - io/identity.py
  - io/ids.py
  - io/layout.py
  - io/limits.py
  - io/readings.py
  - io/tables.py
  - io/workbooks.py

stages:
  download:
    commands: [download]
    code: [io/downloads.py, reads/ena.py]
  inspection:
    commands: [inspect-reads]
    code: [io/files.py, io/strands.py, reads/inspection.py, reads/strand_words.py]
  counting:
    commands: [reference, transcripts, sample-counts]
    code: [*tables_and_ids, core/compiled.py, io/annotation.py, io/gene_counts.py, io/genome.py, io/strands.py, reads]
  expression:
    commands: [merge-counts, correct-batches, de, pca, coexpression]
    code: [*tables_and_ids, io/gene_counts.py, io/misspelling.py, io/samples.py, sources/expression, sources/coexpression]
  homology:
    commands: [homology]
    code: [*tables_and_ids, core/compiled.py, io/proteins.py, sources/proteins/alignment.py, sources/proteins/homology.py, sources/proteins/repeats.py, sources/proteins/scoring.py, sources/proteins/words.py]
  search:
    commands: [search]
    code: [*tables_and_ids, core/compiled.py, io/proteins.py, sources/proteins/alignment.py, sources/proteins/repeats.py, sources/proteins/scoring.py, sources/proteins/words.py, sources/proteins/seeded_search.py]
  embedding:
    commands: [fetch-esm, embed]
    code: [*tables_and_ids, io/proteins.py, sources/proteins/esm.py, sources/proteins/esm_files.py]
  demo:
    commands: [simulate]
    code: [*tables_and_ids, io/proteins.py, simulate]
  evidence:
    commands: [fetch-preset, layer, gene-table, catalogue]
    code: [cli/declared.py, core, interpret, io, presets, protocol, reads, settings, sources]
  learning:
    commands: [check, folds, motifs, rank, study, study-tables, save-model, apply-model]
    code: [cli/declared.py, cli/learning.py, checks, core, evaluate, interpret, io, model, papers, protocol, reads, saved, settings, sources, version.py]
  report:
    commands: [enrichment, regions, report]
    code: [core, evaluate, interpret, io, model, papers, protocol, report, sources]
