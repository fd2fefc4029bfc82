report_section_order:
  stressrank:
    order: 1000
extra_fn_clean_exts: [".hisat2", ".trimmomatic", ".fastp", ".featurecounts", ".kallisto"]
use_filename_as_sample_name: [fastp, trimmomatic, kallisto]
show_analysis_paths: false
no_version_check: true
no_ai: true
